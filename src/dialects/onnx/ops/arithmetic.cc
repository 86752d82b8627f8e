// Broadcasting arithmetic, comparison and logic, math, Where and Cast.

#include "dialects/onnx/ops/families.h"
#include "dialects/onnx/ops/habits.h"

namespace misfold::onnx_ops {
namespace {

// The operands are combined from left to right.
template <Value (*Combine)(Value, Value)>
Lowered LowerFold(const Site& site) {
  Value result = site[0];
  for (int i = 1; site[i]; ++i) result = Combine(result, site[i]);
  return result;
}

Lowered LowerMean(const Site& site) {
  return *LowerFold<(operator+)>(site) / site[0].Scalar(site.operands().size());
}

Lowered LowerPow(const Site& site) { return PowerOf(site[0], site[1]); }

Value IsNan(Value x) { return x.Is(Direction::kNe, x); }
Value Sign(Value x) {
  return Contains(kUnsignedTypes, x.type()) ? Min(x, x.Scalar(1))
                                            : x.Core("sign");
}

Lowered LowerMod(const Site& site) {
  if (site.Int("fmod") != 0) return site[0].Apply("remainder", site[1]);
  MISFOLD_REQUIRE(!IsFloat(site[0].type()), "floats need fmod=1");
  return FlooredRemainder(site[0], site[1]);
}

NodeId GenerateCast(Recipe& r) {
  const TypeSet types = r.Percent(20) ? Only(DType::kPred) : kArrayTypes;
  return r.Gives(Shape(r.draft().Type(types).value_or(DType::kS32))).Add();
}

int NarrowIntegersFromOpset14(const Node& /*node*/, OperandShapes in) {
  return IsInteger(in[0]->type) && ByteWidth(in[0]->type) < 4 ? 14 : 0;
}

using Lowering = decltype(Schema::lower);

Schema Broadcasting(absl::string_view name, TypeSet domain, int weight,
                    Lowering lower, absl::string_view plainer = "") {
  return {.name = name,
          .operands = {2},
          .domain = domain,
          .since = 7,
          .lower = lower,
          .generate = GenerateBroadcasting,
          .weight = weight,
          .least_opset = NarrowIntegersFromOpset14,
          .plainer = plainer};
}

// An integer divided by zero, or zero to a negative power, may stop a runtime.
Schema Dividing(Schema schema) {
  schema.may_stop = true;
  return schema;
}

Schema Variadic(absl::string_view name, TypeSet domain, int weight,
                Lowering lower) {
  return {.name = name,
          .operands = {1, kAnyNumber},
          .domain = domain,
          .lower = lower,
          .generate = GenerateBroadcasting,
          .weight = weight,
          .plainer = "Add"};
}

Schema Math(absl::string_view name, TypeSet domain, int weight,
            Lowering lower) {
  return {.name = name,
          .domain = domain,
          .lower = lower,
          .generate = GenerateAlone,
          .weight = weight,
          .plainer = name == "Abs" ? "" : "Abs"};
}

template <Value (*Function)(Value)>
Schema Trigonometric(absl::string_view name, int since) {
  Schema schema = Since(since, Math(name, kFloatTypes, 1, LowerWith<Function>));
  schema.widened = kHalfTypes | Only(DType::kF32);
  return schema;
}

// ONNX does not say what a shift by the whole width or more gives.
Lowered LowerBitShift(const Site& site) {
  return site[0]
      .Apply(site.Choice("direction") == "LEFT" ? "shift-left"
                                                : "shift-right-logical",
             site[1])
      .OnlyWhere(site[1] < BitWidth(site[1].type()));
}

Lowered LowerIsInf(const Site& site) {
  const auto is = [&](absl::string_view flag, double infinity) {
    const Value equal = site[0] == infinity;
    return equal & equal.Scalar(site.Int(flag));
  };
  return is("detect_positive", HUGE_VAL) | is("detect_negative", -HUGE_VAL);
}

}  // namespace

std::vector<Schema> ArithmeticOps() {
  constexpr TypeSet kPred = Only(DType::kPred);
  Schema mod =
      Dividing(Since(10, Broadcasting("Mod", kNumberTypes, 2, LowerMod)));
  mod.attributes = {Flag("fmod")};
  mod.generate = [](Recipe& r) {
    return GenerateBroadcasting(r.Set("fmod", {IsFloat(r.type()) ? 1 : 0}));
  };
  Schema sum = Variadic("Sum", kFloatTypes, 10, LowerFold<(operator+)>);
  sum.widened = kHalfTypes;
  Schema mean = Variadic("Mean", kFloatTypes, 2, LowerMean);
  mean.widened = kHalfTypes | Only(DType::kF32);
  return {
      Broadcasting("Add", kNumberTypes, 60, LowerFold<(operator+)>),
      Broadcasting("Sub", kNumberTypes, 25, LowerFold<(operator-)>, "Add"),
      Broadcasting("Mul", kNumberTypes, 55, LowerFold<(operator*)>, "Sub"),
      Dividing(
          Broadcasting("Div", kNumberTypes, 35, LowerFold<(operator/)>, "Mul")),
      Dividing(Broadcasting("Pow",
                            kFloatTypes | Only(DType::kS32) | Only(DType::kS64),
                            6, LowerPow, "Div")),
      mod,
      Broadcasting("And", kPred, 8, LowerBinary<"and">),
      Broadcasting("Or", kPred, 8, LowerBinary<"or">, "And"),
      Broadcasting("Xor", kPred, 4, LowerBinary<"xor">, "Or"),
      Broadcasting("Equal", kArrayTypes, 4, LowerComparison<Direction::kEq>),
      Broadcasting("Less", kNumberTypes, 3, LowerComparison<Direction::kLt>,
                   "Equal"),
      Broadcasting("Greater", kNumberTypes, 3, LowerComparison<Direction::kGt>,
                   "Less"),
      Since(12, Broadcasting("LessOrEqual", kNumberTypes, 2,
                             LowerComparison<Direction::kLe>, "Less")),
      Since(12, Broadcasting("GreaterOrEqual", kNumberTypes, 2,
                             LowerComparison<Direction::kGe>, "Less")),
      sum,
      Variadic("Max", kNumberTypes, 8, LowerFold<Max>),
      Variadic("Min", kNumberTypes, 8, LowerFold<Min>),
      mean,
      Math("Neg", kSignedTypes | kFloatTypes, 5, LowerUnary<"negate">),
      Math("Abs", kNumberTypes, 3, LowerWith<Magnitude>),
      Since(9, Math("Sign", kNumberTypes, 2, LowerWith<Sign>)),
      Math("Not", kPred, 25, LowerUnary<"not">),
      Math("Floor", kFloatTypes, 2, LowerUnary<"floor">),
      Math("Ceil", kFloatTypes, 2, LowerUnary<"ceil">),
      Since(11,
            Math("Round", kFloatTypes, 2, LowerUnary<"round-nearest-even">)),
      Math("Sqrt", kFloatTypes, 3, LowerUnary<"sqrt">),
      Math("Reciprocal", kFloatTypes, 3, LowerWith<Reciprocal>),
      Math("Exp", kFloatTypes, 2, LowerUnary<"exponential">),
      Math("Log", kFloatTypes, 3, LowerUnary<"log">),
      Since(9, Math("Erf", kFloatTypes, 2, LowerUnary<"erf">)),
      Math("Sin", kFloatTypes, 1, LowerUnary<"sine">),
      Math("Cos", kFloatTypes, 1, LowerUnary<"cosine">),
      Math("Tan", kFloatTypes, 1, LowerUnary<"tan">),
      Trigonometric<ArcSine>("Asin", 7),
      Trigonometric<ArcCosine>("Acos", 7),
      Trigonometric<ArcTangent>("Atan", 7),
      Trigonometric<HyperbolicSine>("Sinh", 9),
      Trigonometric<HyperbolicCosine>("Cosh", 9),
      Trigonometric<AreaSine>("Asinh", 9),
      Trigonometric<AreaCosine>("Acosh", 9),
      Trigonometric<AreaTangent>("Atanh", 9),
      Since(18, Broadcasting("BitwiseAnd", kIntegerTypes, 1, LowerBinary<"and">,
                             "Add")),
      Since(18, Broadcasting("BitwiseOr", kIntegerTypes, 1, LowerBinary<"or">,
                             "Add")),
      Since(18, Broadcasting("BitwiseXor", kIntegerTypes, 1, LowerBinary<"xor">,
                             "Add")),
      Since(18, Math("BitwiseNot", kIntegerTypes, 1, LowerUnary<"not">)),
      {.name = "BitShift",
       .operands = {2},
       .domain = kUnsignedTypes,
       .attributes = {Required(Choice("direction", {"LEFT", "RIGHT"}))},
       .since = 11,
       .lower = LowerBitShift},
      Since(9, Math("IsNaN", kFloatTypes, 1, LowerWith<IsNan>)),
      {.name = "IsInf",
       .attributes = {SetFlag("detect_negative"), SetFlag("detect_positive")},
       .since = 10,
       .lower = LowerIsInf},
      {.name = "Where",
       .operands = {3},
       .domain = kArrayTypes,
       .since = 9,
       .lower = [](const Site& s) -> Lowered {
         return s[0].Choose(s[1], s[2]);
       },
       .generate = [](Recipe& r) { return r.Add(SelectionOperands(r)); },
       .weight = 12},
      {.name = "Cast",
       .domain = kArrayTypes,
       .ignored = {"saturate", "round_mode"},
       .type_attribute = "to",
       .since = 6,
       .lower = [](const Site& s) -> Lowered {
         return s[0].As(s.declared_type());
       },
       .generate = GenerateCast,
       .weight = 35},
      {.name = "CastLike",
       .operands = {2},
       .domain = kArrayTypes,
       .ignored = {"saturate", "round_mode"},
       .since = 15,
       .lower = [](const Site& s) -> Lowered { return s[0].As(s[1].type()); }},
  };
}

}  // namespace misfold::onnx_ops
