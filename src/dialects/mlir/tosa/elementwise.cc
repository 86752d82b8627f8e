// TOSA's arithmetic, logic, comparisons and activations.

#include "absl/strings/match.h"
#include "dialects/mlir/tosa/habits.h"
#include "ops/kit/functions.h"

namespace misfold::tosa {
namespace {

using kit::LowerUnary;

constexpr TypeSet kArithmetic = kInt32 | kReals;

// TOSA broadcasts axes of size 1, and adds none.
absl::Status RequireOneRank(const Site& in) {
  for (const Value& operand : in.operands())
    MISFOLD_REQUIRE(operand.rank() == in[0].rank(),
                    "its operands must have one rank");
  return absl::OkStatus();
}

absl::Status RequirePair(const Site& in) {
  MISFOLD_REQUIRE(in[0].type() == in[1].type(),
                  "its operands must have one type");
  return RequireOneRank(in);
}

template <Word kCoreOp>
Lowered LowerPair(const Site& in) {
  MISFOLD_RETURN_IF_ERROR(RequirePair(in));
  return in[0].Apply(kCoreOp.text, in[1]);
}

Lowered LowerPow(const Site& in) {
  MISFOLD_ASSIGN_OR_RETURN(const Value power, LowerPair<"power">(in));
  const Value zero = in[0].Scalar(0);
  const Value has_value = (in[0] > zero) | ((in[0] == zero) & (in[1] > zero));
  return power.OnlyWhere(has_value & in[0].Core("is-finite") &
                         in[1].Core("is-finite"));
}

Value ExtremeOf(const Site& in, absl::string_view op, Value a, Value b) {
  const Value plain = a.Apply(op, b);
  return IgnoresNans(in) ? IsNan(a).Choose(b, IsNan(b).Choose(a, plain))
                         : plain;
}

template <Word kCoreOp>
Lowered LowerExtreme(const Site& in) {
  MISFOLD_RETURN_IF_ERROR(RequirePair(in));
  return ExtremeOf(in, kCoreOp.text, in[0], in[1]);
}

Lowered LowerClamp(const Site& in) {
  MISFOLD_REQUIRE(
      DecodeReal(in.Int("min_val")) <= DecodeReal(in.Int("max_val")),
      "min_val must not exceed max_val");
  const Value low = NumberIn(in, "min_val", in[0].type());
  const Value high = NumberIn(in, "max_val", in[0].type());
  return Min(ExtremeOf(in, "maximum", in[0], low), high);
}

template <Direction kDirection>
Lowered LowerComparison(const Site& in) {
  MISFOLD_RETURN_IF_ERROR(RequirePair(in));
  return in[0].Is(kDirection, in[1]);
}

template <Word kCoreOp>
Lowered LowerShift(const Site& in) {
  MISFOLD_RETURN_IF_ERROR(RequirePair(in));
  const Value amount = in[1];
  const absl::string_view op = kCoreOp.text;
  Value result = in[0].Apply(op, amount);
  if (in.Int("round") != 0) {
    const Value last_bit = in[0].Apply(op, amount + -1) & amount.Scalar(1);
    result = (amount > 0).Choose(result + last_bit, result);
  }
  const Value width = amount.Scalar(BitWidth(amount.type()));
  return result.OnlyWhere((amount >= 0) & (amount < width));
}

Lowered LowerMul(const Site& in) {
  MISFOLD_RETURN_IF_ERROR(RequirePair(in));
  const int64_t shift = in.Int("shift");
  MISFOLD_REQUIRE(
      shift == 0 || (shift > 0 && shift < 64 && in[0].type() == DType::kS32),
      "a shift must be from 0 to 63, and needs s32");
  if (IsFloat(in[0].type())) return in[0] * in[1];
  const DType type = ResultType(in, DType::kS32);
  // The low bits are the result, so wrapping is no overflow.
  if (shift == 0)
    return (in[0].As(DType::kU64) * in[1].As(DType::kU64)).As(type);
  const Value a = in[0].As(DType::kS64);
  const Value wide = Scaled(a, in[1].As(DType::kS64), a.Scalar(shift));
  const Value result = wide.As(type);
  return result.OnlyWhere(result.As(DType::kS64) == wide);
}

Lowered LowerNegate(const Site& in) {
  const DType type = in[0].type();
  const bool is_narrow = IsInteger(type) && ByteWidth(type) < 4;
  const Value x =
      WithoutZeroPoint(in, "input1_zp", in[0], is_narrow ? DType::kS32 : type);
  return WithZeroPoint(in, x.Core("negate"), type);
}

Lowered LowerSelect(const Site& in) {
  MISFOLD_RETURN_IF_ERROR(RequireOneRank(in));
  MISFOLD_REQUIRE(in[0].type() == DType::kPred, "its condition must be a pred");
  MISFOLD_RETURN_IF_ERROR(
      RequireProfile(in, Contains(kProfileTypes, in[1].type()), "its type"));
  return in[0].Choose(in[1], in[2]);
}

NodeId GenerateMul(Recipe& r) {
  NodeIds pair = kit::BroadcastOperands(r);
  if (r.type() != DType::kS32 || r.Percent(50)) return r.Add(pair);
  const int shift = r.random().Pick({1, 1, 2, 3, 8, 15, 30, 31, 32, 63});
  // A factor of one, in fixed point.
  if (pair[1] != kNoNode && r.Percent(25))
    pair[1] = r.draft().Constant(Tensor::Filled(
        r.draft().shape(pair[1]),
        Element::Integer(WrapTo(DType::kS32, WideInt{1} << shift))));
  return r.Set("shift", {shift}).Add(pair);
}

void RefitMul(Node& node, OperandShapes in) {
  if (in[0]->type != DType::kS32) FieldOf(node, "shift") = {0};
}

NodeId GenerateShift(Recipe& r) {
  const Shape shape(r.type(), r.Broadcastable(r.dims(), /*may_grow=*/true));
  const int64_t bound = r.Percent(60) ? 4 : BitWidth(shape.type);
  const NodeId amounts =
      r.Percent(15) ? r.draft().Operand(shape)
                    : r.draft().Constant(Tabulate(shape, [&](int64_t) {
                        return Element::Integer(r.random().Below(bound));
                      }));
  return r.Vary("round", 50).Add({r.First(), amounts});
}

NodeId GenerateNegate(Recipe& r) {
  const int64_t input = SomeZeroPoint(r, r.x());
  const int64_t output = r.Percent(40) ? input : SomeZeroPoint(r, r.x());
  return r.Set("input1_zp", {input}).Set("output_zp", {output}).Add();
}

NodeId GenerateClamp(Recipe& r) {
  const DType type = r.type();
  const auto bound = [&](double sign) {
    const double number =
        r.Percent(30)
            ? sign * (IsFloat(type) && r.Percent(40) ? FormatOf(type).max
                                                     : HUGE_VAL)
            : SomeValue(type, r.random()).number(type);
    return std::isnan(number) ? 0 : number;
  };
  const double first = bound(-1);
  const double second = bound(1);
  return r.Set("min_val", {EncodeReal(std::min(first, second))})
      .Set("max_val", {EncodeReal(std::max(first, second))})
      .Add();
}

NodeId GenerateSelect(Recipe& r) {
  NodeIds operands = kit::SelectionOperands(r);
  if (operands[0] != r.x() && r.Percent(20))
    operands[0] = r.draft().Add("tosa.logical_not", {operands[0]});
  return r.Add(operands);
}

NodeId UndoExpOrLog(const Node& done, Draft& draft, NodeId x) {
  return draft.Add(done.op->name == "tosa.exp" ? "tosa.log" : "tosa.exp", {x});
}

Definition OnOne(absl::string_view name, TypeSet domain, int weight,
                 decltype(Schema::lower) lower,
                 decltype(Op::undo) undo = nullptr) {
  return {name,   domain,  1,   {}, lower, kit::GenerateAlone,
          weight, nullptr, undo};
}

Definition OnPair(absl::string_view name, TypeSet domain, int weight,
                  decltype(Schema::lower) lower,
                  std::vector<AttributeSchema> fields = {}) {
  const auto generate = absl::EndsWith(name, "_shift")
                            ? GenerateShift
                            : kit::GenerateBroadcasting;
  return {name, domain, 2, std::move(fields), lower, generate, weight};
}

}  // namespace

Definitions ElementwiseOps() {
  return {
      OnPair("tosa.add", kArithmetic, 22, LowerPair<"add">),
      OnPair("tosa.sub", kArithmetic, 18, LowerPair<"subtract">),
      OnPair("tosa.intdiv", kInt32, 18, LowerPair<"divide">),
      OnPair("tosa.pow", kReals, 3, LowerPow),
      OnPair("tosa.maximum", kArithmetic, 6, LowerExtreme<"maximum">,
             {NanMode()}),
      OnPair("tosa.minimum", kArithmetic, 6, LowerExtreme<"minimum">,
             {NanMode()}),
      OnPair("tosa.equal", kArithmetic, 8, LowerComparison<Direction::kEq>),
      OnPair("tosa.greater", kArithmetic, 8, LowerComparison<Direction::kGt>),
      OnPair("tosa.greater_equal", kArithmetic, 8,
             LowerComparison<Direction::kGe>),
      OnPair("tosa.bitwise_and", kInts, 2, LowerPair<"and">),
      OnPair("tosa.bitwise_or", kInts, 2, LowerPair<"or">),
      OnPair("tosa.bitwise_xor", kInts, 2, LowerPair<"xor">),
      OnPair("tosa.logical_and", kBool, 4, LowerPair<"and">),
      OnPair("tosa.logical_or", kBool, 4, LowerPair<"or">),
      OnPair("tosa.logical_xor", kBool, 4, LowerPair<"xor">),
      OnPair("tosa.logical_left_shift", kInts, 2, LowerShift<"shift-left">),
      OnPair("tosa.logical_right_shift", kInts, 2,
             LowerShift<"shift-right-logical">),
      OnPair("tosa.arithmetic_right_shift", kInts, 3,
             LowerShift<"shift-right-arithmetic">, {kit::Flag("round")}),
      {.name = "tosa.mul",
       .domain = kInts | kReals,
       .operands = 2,
       .fields = {AsOperand({.name = "shift"})},
       .lower = LowerMul,
       .generate = GenerateMul,
       .weight = 24,
       .refit = RefitMul},
      OnOne("tosa.abs", kArithmetic, 6, LowerUnary<"abs">),
      OnOne("tosa.bitwise_not", kInts, 2, LowerUnary<"not">, Repeat),
      OnOne("tosa.logical_not", kBool, 8, LowerUnary<"not">, Repeat),
      OnOne("tosa.clz", kInt32, 1, LowerUnary<"count-leading-zeros">),
      OnOne("tosa.exp", kReals, 4, LowerUnary<"exponential">, UndoExpOrLog),
      OnOne("tosa.log", kReals, 4, LowerUnary<"log">, UndoExpOrLog),
      OnOne("tosa.ceil", kReals, 2, LowerUnary<"ceil">),
      OnOne("tosa.floor", kReals, 2, LowerUnary<"floor">),
      OnOne("tosa.rsqrt", kReals, 2, LowerUnary<"rsqrt">),
      OnOne("tosa.sin", kReals, 1, LowerUnary<"sine">),
      OnOne("tosa.cos", kReals, 1, LowerUnary<"cosine">),
      OnOne("tosa.erf", kReals, 1, LowerUnary<"erf">),
      OnOne("tosa.sigmoid", kReals, 1, LowerUnary<"logistic">),
      OnOne("tosa.tanh", kReals, 1, LowerUnary<"tanh">),
      OnOne("tosa.reciprocal", kReals, 6, kit::LowerWith<kit::Reciprocal>),
      {.name = "tosa.negate",
       .domain = kInts | kReals,
       .fields = {ZeroPoint("input1_zp"), ZeroPoint("output_zp")},
       .lower = LowerNegate,
       .generate = GenerateNegate,
       .weight = 12,
       .undo = Repeat},
      {.name = "tosa.clamp",
       .domain = kInt8 | kReals,
       .fields = {Number("min_val"), Number("max_val"), NanMode()},
       .lower = LowerClamp,
       .generate = GenerateClamp,
       .weight = 18},
      // Any value may be a branch, so the lowering checks the condition.
      {"tosa.select", kProfileTypes, 3, {}, LowerSelect, GenerateSelect, 14},
  };
}

}  // namespace misfold::tosa
