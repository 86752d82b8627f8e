// Elementwise ops of several operands, with broadcasting and type promotion.

#include "dialects/aten/ops/families.h"
#include "ops/kit/functions.h"

namespace misfold::aten {
namespace {

// x times the argument `name`, which may not be of a higher category.
Lowered ScaledBy(const Call& call, Value x, absl::string_view name) {
  const Argument factor = call.Scalar(name);
  const bool is_bool = factor.kind == Argument::Kind::kBool;
  MISFOLD_REQUIRE(
      is_bool ? call.type() == DType::kPred
              : IsFloat(call.type()) || factor.kind == Argument::Kind::kInt,
      name, " does not suit ", TorchTypeName(call.type()));
  MISFOLD_RETURN_IF_ERROR(call.Checked(factor, call.type()).status());
  // A kernel for 16-bit floats may round the product.
  return factor.number == 1 ? x : call.Rounded(x * call.Get(name)).As(x.type());
}

Lowered LowerAdd(const Call& call) {
  MISFOLD_ASSIGN_OR_RETURN(const Value other, ScaledBy(call, call[1], "alpha"));
  return call[0] + other;
}

Lowered Difference(const Call& call, int first, int second) {
  for (int k : {first, second}) {
    MISFOLD_REQUIRE(call.Given(k)
                        ? call.Given(k).type() != DType::kPred
                        : call.Scalar(k == 0 ? "self" : "other").kind !=
                              Argument::Kind::kBool,
                    "it does not take bool");
  }
  MISFOLD_ASSIGN_OR_RETURN(const Value other,
                           ScaledBy(call, call[second], "alpha"));
  return call[first] - other;
}

// PyTorch divides what the remainder leaves. So it is not misled by a quotient
// that was rounded up to a whole number, as in 1 // 0.1 and -1 // inf, and it
// gives NaN for an infinite dividend.
Value FlooredRealQuotient(Value a, Value b, DType rounded_to) {
  const Value quotient = a / b;
  const Value floor = quotient.Core("floor");
  const Value rest = kit::FlooredRemainder(a, b).Core("abs");
  const Value was_rounded_up =
      (quotient == floor) & (rest + rest >= b.Core("abs")) & (b != 0);
  const Value exact = was_rounded_up.Choose(floor + -1, floor);
  // A vectorized kernel rounds both steps, also in 16 bits.
  const Value rough =
      (quotient * a.Around(1, FormatOf(rounded_to).epsilon)).Core("floor");
  const Value is_undefined = Not(a.Core("is-finite")) & (b != 0);
  return is_undefined.Choose(
      a.Scalar(std::nan("")).SpecialWith(a),
      exact.Or((quotient == a.Scalar(0)).Choose(exact, rough)));
}

Value FlooredQuotient(Value a, Value b, DType rounded_to) {
  if (IsFloat(a.type())) return FlooredRealQuotient(a, b, rounded_to);
  const Value is_adjusted =
      kit::FlooredRemainder(a, b) != a.Apply("remainder", b);
  return a / b - is_adjusted.As(a.type());
}

// A vectorized remainder is NaN where the quotient overflows.
Value UnlessHuge(const Call& call, Value remainder) {
  return IsFloat(call.type()) ? remainder.SpecialWith(call[0] / call[1])
                              : remainder;
}

Lowered LowerRoundedDivision(const Call& call) {
  if (call.Choice("rounding_mode") != "trunc")
    return FlooredQuotient(call[0], call[1], call.type());
  const Value quotient = call[0] / call[1];
  if (!IsFloat(call.type())) return quotient;
  return Truncated(quotient.As(call.type()).As(quotient.type()));
}

Lowered LowerPower(const Call& call) {
  const Argument exponent = call.Scalar("exponent");
  if (IsFloat(call.type())) {
    // The kernel takes a root for these, which differs at -0 and -inf.
    if (exponent.is_number() && std::abs(exponent.number) == 0.5)
      return call[0].Core(exponent.number > 0 ? "sqrt" : "rsqrt");
    const Value x = call[0];
    const Value power = x.Apply("power", call[1]);
    // Vector code rounds the exponent to f32, and scalar code does not. An odd
    // one may then become even.
    if (call.type() == DType::kF32 &&
        std::fmod(std::abs(exponent.number), 2) == 1 &&
        RoundTo(DType::kF32, exponent.number) != exponent.number) {
      const Value wide = x.As(DType::kF64);
      return power.Or(
          wide.Apply("power", wide.Scalar(exponent.number)).As(x.type()));
    }
    if (!exponent.is_number() || x.type() == call.type() ||
        (exponent.number != 3 && exponent.number != -2))
      return power;
    // For these it multiplies, and may round the square to 16 bits.
    const Value square = call.Rounded(x * x).As(x.type());
    return power.Or(exponent.number == 3 ? square * x : x.Scalar(1) / square);
  }
  MISFOLD_REQUIRE(exponent.number >= 0, "an integer has no negative powers");
  if (exponent.is_number())
    MISFOLD_RETURN_IF_ERROR(call.Checked(exponent, call.type()).status());
  return call[0].Apply("power", call[1]);
}

template <Direction kDirection>
Definition Comparison(absl::string_view signature, absl::string_view symbol) {
  return {.signature = signature,
          .lower = kit::LowerComparison<kDirection>,
          .promotion = Promotion::kCommon,
          .weight = 2,
          .symbol = symbol};
}

template <Word kCoreOp>
Definition Logical(absl::string_view signature) {
  return Moving(
      signature,
      [](const Call& c) -> Lowered {
        return c[0].As(DType::kPred).Apply(kCoreOp.text, c[1].As(DType::kPred));
      },
      1);
}

template <Value (*kExtreme)(Value, Value)>
Lowered LowerIgnoringNan(const Call& call) {
  return IsNan(call[0]).Choose(
      call[1], IsNan(call[1]).Choose(call[0], kExtreme(call[0], call[1])));
}

// An operand that PyTorch refuses if it is a number beyond the type.
Lowered InRange(const Call& call, absl::string_view name) {
  if (const Argument number = call.Scalar(name); number.is_number())
    MISFOLD_RETURN_IF_ERROR(call.Checked(number, call.type()).status());
  return call.Get(name);
}

Lowered LowerClamp(const Call& call) {
  MISFOLD_ASSIGN_OR_RETURN(const Value low, InRange(call, "min"));
  MISFOLD_ASSIGN_OR_RETURN(const Value high, InRange(call, "max"));
  MISFOLD_REQUIRE(low || high, "it needs min or max");
  MISFOLD_REQUIRE(
      !low || !high ||
          call.Scalar("min").is_number() == call.Scalar("max").is_number(),
      "min and max must both be tensors, or both numbers");
  const Value raised = low ? Max(call[0], low) : call[0];
  return high ? Min(raised, high) : raised;
}

NodeId GenerateClamp(CallRecipe& r) {
  if (r.Percent(25)) return r.Make();
  return r.Make({{"min", r.Percent(80) ? r.Number() : Argument()},
                 {"max", r.Percent(80) ? r.Number() : Argument()}});
}

Lowered LowerWhere(const Call& call) {
  MISFOLD_ASSIGN_OR_RETURN(const Value self, InRange(call, "self"));
  MISFOLD_ASSIGN_OR_RETURN(const Value other, InRange(call, "other"));
  return call[0].Choose(self, other);
}

Lowered FillValue(const Call& call, int index) {
  const Value given = call.Given(index);
  if (!given) return call.Checked(call.Scalar("value"), call.type());
  MISFOLD_REQUIRE(given.rank() == 0 && CanCast(given.type(), call.type()),
                  "value must have rank 0, and fit");
  // PyTorch stops if the type cannot hold it.
  return given.As(call.type())
      .OnlyWhere(IsFloat(call.type())
                     ? given.Scalar(1).As(DType::kPred)
                     : given.As(call.type()).As(given.type()) == given);
}

Lowered LowerMaskedFill(const Call& call) {
  MISFOLD_ASSIGN_OR_RETURN(const Value value, FillValue(call, 2));
  return call[1].Choose(value, call[0]);
}

Lowered LowerFill(const Call& call) {
  MISFOLD_ASSIGN_OR_RETURN(const Value value, FillValue(call, 1));
  return value.BroadcastTo(call[0].dims());
}

NodeId GenerateFill(CallRecipe& r) {
  return r.Make({{"value", r.Percent(80) ? r.Number() : r.Tensor({})}});
}

Lowered LowerAddProduct(const Call& call, Value product) {
  MISFOLD_ASSIGN_OR_RETURN(const Value scaled,
                           ScaledBy(call, product, "value"));
  return call[0] + scaled;
}

// Each of the two formulas keeps its digits near one of the ends.
Lowered LowerLerp(const Call& call) {
  const Value distance = call[1] - call[0];
  return (call[0] + call[2] * distance)
      .Or(call[1] - (call[2].Scalar(1) - call[2]) * distance);
}

// PyTorch's manual leaves other amounts undefined, for this direction only.
Lowered LowerRightShift(const Call& call) {
  const Value amount = call[1];
  return call[0]
      .Apply(IsSigned(call.type()) ? "shift-right-arithmetic"
                                   : "shift-right-logical",
             amount)
      .OnlyWhere((amount >= 0) & (amount < BitWidth(call.type())));
}

}  // namespace

Definitions ArithmeticOps() {
  constexpr Promotion kCommon = Promotion::kCommon;
  constexpr Promotion kFloat = Promotion::kFloat;
  constexpr TypeSet kWhole = kTorchTypes & kIntegerTypes;
  constexpr int kDivides = kHasInPlace | kMayStop;
  Definitions ops = {
      {"add(Operand self, Operand other, *, Scalar alpha=1)", LowerAdd, kCommon,
       kTorchTypes, kHasInPlace, 14, nullptr, "torch.", "+"},
      {"sub(Operand self, Operand other, *, Scalar alpha=1)",
       [](const Call& c) { return Difference(c, 0, 1); }, kCommon,
       kTorchNumbers, kHasInPlace, 8, nullptr, "torch.", "-"},
      {"rsub(Tensor self, Operand other, *, Scalar alpha=1)",
       [](const Call& c) { return Difference(c, 1, 0); }, kCommon,
       kTorchNumbers, 0, 1},
      {"mul(Operand self, Operand other)", kit::LowerBinary<"multiply">,
       kCommon, kTorchTypes, kHasInPlace | kWideScalar, 12, nullptr, "torch.",
       "*"},
      {"div(Operand self, Operand other)", kit::LowerBinary<"divide">, kFloat,
       kTorchTypes, kHasInPlace | kWideScalar, 6, nullptr, "torch.", "/",
       "true_divide"},
      {"div/rounded(Operand self, Operand other, *, floor|trunc rounding_mode)",
       LowerRoundedDivision, kCommon, kTorchNumbers, kDivides | kWideScalar, 2},
      {"floor_divide(Tensor self, Operand other)", LowerRoundedDivision,
       kCommon, kTorchNumbers, kDivides | kWideScalar, 2, nullptr, "torch.",
       "//"},
      {"remainder(Operand self, Operand other)",
       [](const Call& c) -> Lowered {
         return UnlessHuge(c, kit::FlooredRemainder(c[0], c[1]));
       },
       kCommon, kTorchNumbers, kDivides, 2, nullptr, "torch.", "%"},
      {"fmod(Tensor self, Operand other)",
       [](const Call& c) -> Lowered {
         return UnlessHuge(c, c[0].Apply("remainder", c[1]));
       },
       kCommon, kTorchNumbers, kDivides, 1},
      {"pow(Operand self, Operand exponent)", LowerPower, kCommon,
       kTorchNumbers, kHasInPlace, 4, nullptr, "torch.", "**"},
      {"atan2(Tensor self, Tensor other)", kit::LowerBinary<"atan2">, kFloat,
       kTorchTypes, 0, 1},
      {"maximum(Tensor self, Tensor other)", kit::LowerBinary<"maximum">,
       kCommon, kTorchTypes, 0, 3, nullptr, "torch.", "", "max"},
      {"minimum(Tensor self, Tensor other)", kit::LowerBinary<"minimum">,
       kCommon, kTorchTypes, 0, 2, nullptr, "torch.", "", "min"},
      {"fmax(Tensor self, Tensor other)", LowerIgnoringNan<kit::Max>, kCommon,
       kTorchTypes, 0, 1},
      {"fmin(Tensor self, Tensor other)", LowerIgnoringNan<kit::Min>, kCommon,
       kTorchTypes, 0, 1},
      Comparison<Direction::kEq>("eq(Tensor self, Operand other)", "=="),
      Comparison<Direction::kNe>("ne(Tensor self, Operand other)", "!="),
      Comparison<Direction::kLt>("lt(Tensor self, Operand other)", "<"),
      Comparison<Direction::kLe>("le(Tensor self, Operand other)", "<="),
      Comparison<Direction::kGt>("gt(Tensor self, Operand other)", ">"),
      Comparison<Direction::kGe>("ge(Tensor self, Operand other)", ">="),
      {"bitwise_and(Tensor self, Operand other)", kit::LowerBinary<"and">,
       kCommon, kTorchLogic, kHasInPlace, 2, nullptr, "torch.", "&", "__and__"},
      {"bitwise_or(Tensor self, Operand other)", kit::LowerBinary<"or">,
       kCommon, kTorchLogic, kHasInPlace, 1, nullptr, "torch.", "|", "__or__"},
      {"bitwise_xor(Tensor self, Operand other)", kit::LowerBinary<"xor">,
       kCommon, kTorchLogic, kHasInPlace, 1, nullptr, "torch.", "^", "__xor__"},
      {"bitwise_left_shift(Tensor self, Operand other)",
       kit::LowerBinary<"shift-left">, kCommon, kWhole, 0, 1, nullptr, "torch.",
       "", "__lshift__"},
      {"bitwise_right_shift(Tensor self, Operand other)", LowerRightShift,
       kCommon, kWhole, 0, 1, nullptr, "torch.", "", "__rshift__"},
      Logical<"and">("logical_and(Tensor self, Tensor other)"),
      Logical<"or">("logical_or(Tensor self, Tensor other)"),
      Logical<"xor">("logical_xor(Tensor self, Tensor other)"),
      {"clamp(Tensor self, Operand? min=None, Operand? max=None)", LowerClamp,
       kCommon, kTorchNumbers, kHasInPlace, 4, GenerateClamp, "torch.", "",
       "clip"},
      {"clamp_min(Tensor self, Operand min)", LowerClamp, kCommon,
       kTorchNumbers, kHasInPlace, 1},
      {"clamp_max(Tensor self, Operand max)", LowerClamp, kCommon,
       kTorchNumbers, kHasInPlace, 1},
      {"where(Mask condition, Operand self, Operand other)", LowerWhere,
       kCommon, kTorchTypes, 0, 5},
      {"masked_fill(Tensor self, Mask mask, Operand value)", LowerMaskedFill,
       Promotion::kNone, kTorchTypes, kHasInPlace | kMayStop | kRowMajor, 3,
       GenerateFill},
      {"fill(Tensor self, Operand value)", LowerFill, Promotion::kNone,
       kTorchTypes, kHasInPlace | kMayStop, 1, GenerateFill},
      {"addcmul(Tensor self, Tensor tensor1, Tensor tensor2, *, Scalar "
       "value=1)",
       [](const Call& c) { return LowerAddProduct(c, c[1] * c[2]); }, kCommon,
       kTorchNumbers, kHasInPlace, 1},
      {"addcdiv(Tensor self, Tensor tensor1, Tensor tensor2, *, Scalar "
       "value=1)",
       [](const Call& c) -> Lowered {
         MISFOLD_REQUIRE(
             IsFloat(c.Given(1).type()) || IsFloat(c.Given(2).type()),
             "it does not divide integers");
         return LowerAddProduct(c, c[1] / c[2]);
       },
       kCommon, kFloatTypes, kHasInPlace, 1},
      {"lerp(Tensor self, Tensor end, Operand weight)", LowerLerp,
       Promotion::kSame, kFloatTypes, kHasInPlace, 1},
      {"fma(Operand a, Operand b, Operand c)",
       [](const Call& c) -> Lowered { return c[0] * c[1] + c[2]; }, kCommon,
       kTorchNumbers, 0, 0, nullptr, kPrimsOnly},
  };
  for (Definition& op : ops) op.properties |= kPointwise;
  return ops;
}

}  // namespace misfold::aten
