// LiteRT's arithmetic, logic, comparisons and activations.

#include "dialects/mlir/tfl/definition.h"
#include "ops/kit/activations.h"
#include "ops/kit/functions.h"

namespace misfold::tfl {
namespace {

using kit::LowerBinary;
using kit::LowerComparison;
using kit::LowerUnary;
using kit::LowerWith;

Lowered LowerFloorDiv(const Site& in) {
  const Value quotient = in[0] / in[1];
  if (IsFloat(quotient.type())) return quotient.Core("floor");
  const Value rest = in[0].Apply("remainder", in[1]);
  return ((rest != 0) & (rest < 0).Apply("xor", in[1] < 0))
      .Choose(quotient + -1, quotient);
}

Lowered LowerPow(const Site& in) {
  const Value power = in[0].Apply("power", in[1]);
  return IsFloat(power.type()) ? power : power.OnlyWhere(in[1] >= 0);
}

// The amount is clamped to the width of the type.
Lowered LowerRightShift(const Site& in) {
  const Value amount = kit::Clipped(in[1], 0, BitWidth(in[1].type()) - 1);
  return in[0].Apply(
      IsSigned(in[0].type()) ? "shift-right-arithmetic" : "shift-right-logical",
      amount);
}

// The kernel is a static_cast, so what does not fit has no value.
Lowered LowerCast(const Site& in) {
  const DType type = in.declared_type();
  const Value x = in[0];
  if (!IsFloat(x.type()) || !IsInteger(type)) return x.As(type);
  const Value wide = x.As(DType::kF64);
  return x.As(type).OnlyWhere(
      (wide > static_cast<double>(MinInteger(type)) - 1) &
      (wide < static_cast<double>(MaxInteger(type)) + 1));
}

NodeId GenerateCast(Recipe& r) {
  const std::optional<DType> type = r.draft().Type(kAnyData);
  return type ? r.Gives(Shape(*type)).Add() : kNoNode;
}

Lowered LowerBitcast(const Site& in) {
  return in[0].Core("bitcast-convert", {}, {.shape = in.node().shape});
}

// A vector of conditions picks along the first axis.
Lowered LowerSelect(const Site& in) {
  MISFOLD_REQUIRE(in[1].shape() == in[2].shape(),
                  "its branches must have one shape");
  const bool picks_rows = in[0].rank() == 1 && in[0].size(0) == in[1].size(0);
  const Value condition =
      picks_rows && in[1].rank() > 0 ? in[0].Along(0, in[1].rank()) : in[0];
  MISFOLD_REQUIRE(
      picks_rows || in[0].rank() == 0 || in[0].dims() == in[1].dims(),
      "its condition does not suit its branches");
  return condition.BroadcastTo(in[1].dims()).Choose(in[1], in[2]);
}

NodeId GenerateSelect(Recipe& r) { return r.Add(kit::SelectionOperands(r)); }

Lowered LowerAddN(const Site& in) {
  Value sum = in[0];
  for (int i = 1; in[i]; ++i) sum = sum.Core("add", {in[i]});
  return sum;
}

template <int kLow, int kHigh>
Value ClippedTo(Value x) {
  return kit::Clipped(x, kLow, kHigh);
}

Value Rectified(Value x) { return Max(x, x.Scalar(0)); }
Value Squared(Value x) { return x * x; }
Value Elu(Value x) { return kit::UnlessNegative(x, kit::ExpMinusOne(x)); }
Value HardSwish(Value x) { return x * kit::Clipped(x + 3, 0, 6) / x.Scalar(6); }

Definition OnOne(absl::string_view name, TypeSet types, int weight,
                 decltype(Schema::lower) lower,
                 Scaling scaling = Scaling::kNever) {
  return {name, types, {1}, {}, lower, kit::GenerateAlone, weight, scaling};
}

Definition OnPair(absl::string_view name, TypeSet types, int weight,
                  decltype(Schema::lower) lower,
                  Scaling scaling = Scaling::kNever) {
  return {name,   types,  {2}, {}, lower, kit::GenerateBroadcasting,
          weight, scaling};
}

Definition WithInt16(Definition definition) {
  definition.has_int16 = true;
  return definition;
}

Definition Fusing(Definition definition) {
  definition.fields.push_back(Activation());
  return definition;
}

Definition Fixing(double scale, int64_t zero_point, Definition definition) {
  definition.fixed_result = {scale, zero_point};
  return definition;
}

Definition OwnInverse(Definition definition) {
  definition.undo = Repeat;
  return definition;
}

}  // namespace

Definitions ElementwiseOps() {
  using enum Scaling;
  return {
      WithInt16(Fusing(
          OnPair("tfl.add", kWideNumbers, 24, LowerBinary<"add">, kFree))),
      WithInt16(Fusing(
          OnPair("tfl.sub", kWideNumbers, 24, LowerBinary<"subtract">, kFree))),
      WithInt16(Fusing(
          OnPair("tfl.mul", kWideNumbers, 24, LowerBinary<"multiply">, kFree))),
      Fusing(OnPair("tfl.div", kNumbers, 14, LowerBinary<"divide">, kFree)),
      WithInt16(OnPair("tfl.maximum", kWideNumbers, 8, LowerBinary<"maximum">,
                       kShared)),
      WithInt16(OnPair("tfl.minimum", kWideNumbers, 8, LowerBinary<"minimum">,
                       kShared)),
      OnPair("tfl.floor_div", kNumbers, 3, LowerFloorDiv),
      OnPair("tfl.floor_mod", kWideNumbers, 3,
             [](const Site& in) -> Lowered {
               return kit::FlooredRemainder(in[0], in[1]);
             }),
      OnPair("tfl.pow", kNumbers, 5, LowerPow),
      {"tfl.atan2",
       kFloat,
       {2},
       {},
       [](const Site& in) -> Lowered { return in[0].Core("atan2", {in[1]}); },
       kit::GenerateBroadcasting,
       1},
      OnPair("tfl.squared_difference", kNumbers, 3,
             [](const Site& in) -> Lowered { return Squared(in[0] - in[1]); }),
      {"tfl.prelu",
       kFloat,
       {2},
       {},
       [](const Site& in) -> Lowered {
         return kit::UnlessNegative(in[0], in[0] * in[1]);
       }},
      OnPair("tfl.equal", kAnyData, 2, LowerComparison<Direction::kEq>),
      OnPair("tfl.not_equal", kAnyData, 2, LowerComparison<Direction::kNe>),
      OnPair("tfl.less", kWideNumbers, 3, LowerComparison<Direction::kLt>),
      OnPair("tfl.less_equal", kWideNumbers, 3,
             LowerComparison<Direction::kLe>),
      OnPair("tfl.greater", kWideNumbers, 3, LowerComparison<Direction::kGt>),
      OnPair("tfl.greater_equal", kWideNumbers, 3,
             LowerComparison<Direction::kGe>),
      OnPair("tfl.logical_and", kBool, 4, LowerBinary<"and">),
      OnPair("tfl.logical_or", kBool, 4, LowerBinary<"or">),
      OnPair("tfl.bitwise_xor", Only(DType::kS32), 1, LowerBinary<"xor">),
      OnPair("tfl.right_shift", Only(DType::kS32), 1, LowerRightShift),
      OwnInverse(OnOne("tfl.logical_not", kBool, 6, LowerUnary<"not">)),
      OwnInverse(OnOne("tfl.neg", kWideNumbers, 6, LowerUnary<"negate">)),
      OnOne("tfl.abs", kNumbers, 4, LowerUnary<"abs">),
      OnOne("tfl.sign", kNumbers, 1, LowerUnary<"sign">),
      OnOne("tfl.square", kFloat, 3, LowerWith<Squared>),
      OnOne("tfl.sqrt", kFloat, 2, LowerUnary<"sqrt">),
      OnOne("tfl.rsqrt", kFloat, 2, LowerUnary<"rsqrt">),
      OnOne("tfl.exp", kFloat, 3, LowerUnary<"exponential">),
      OnOne("tfl.log", kFloat, 2, LowerUnary<"log">),
      OnOne("tfl.sin", kFloat, 1, LowerUnary<"sine">),
      OnOne("tfl.cos", kFloat, 1, LowerUnary<"cosine">),
      OnOne("tfl.floor", kFloat, 1, LowerUnary<"floor">),
      OnOne("tfl.ceil", kFloat, 1, LowerUnary<"ceil">),
      OnOne("tfl.round", kFloat, 1, LowerUnary<"round-nearest-even">),
      OnOne("tfl.relu", kFloat, 8, LowerWith<Rectified>, kFree),
      OnOne("tfl.relu6", kFloat, 4, LowerWith<ClippedTo<0, 6>>, kFree),
      OnOne("tfl.relu_0_to_1", kFloat, 2, LowerWith<ClippedTo<0, 1>>, kFree),
      OnOne("tfl.relu_n1_to_1", kFloat, 2, LowerWith<ClippedTo<-1, 1>>, kFree),
      OnOne("tfl.elu", kFloat, 1, LowerWith<Elu>),
      OnOne("tfl.hard_swish", kFloat, 2, LowerWith<HardSwish>, kFree),
      Fixing(
          0x1p-8, -128,
          OnOne("tfl.logistic", kFloat, 3, LowerWith<kit::SigmoidOf>, kFree)),
      Fixing(0x1p-7, 0,
             OnOne("tfl.tanh", kFloat, 3, LowerWith<kit::TanhOf>, kFree)),
      {"tfl.leaky_relu",
       kFloat,
       {1},
       {kit::Real("alpha", 0.2)},
       [](const Site& in) -> Lowered {
         return kit::UnlessNegative(in[0], in[0] * in.Real("alpha"));
       },
       kit::GenerateAlone,
       3,
       kFree},
      {"tfl.gelu",
       kFloat,
       {1},
       {kit::Flag("approximate")},
       [](const Site& in) -> Lowered {
         return in.Int("approximate") != 0 ? kit::TanhGeluOf(in[0])
                                           : kit::GeluOf(in[0]);
       },
       kit::GenerateAlone,
       2,
       kFree},
      {"tfl.cast", kAnyData, {1}, {}, LowerCast, GenerateCast, 6},
      {"tfl.cast.identity", kAnyData, {1}, {}, LowerWith<kit::Itself>},
      {"tfl.bitcast", kWideNumbers, {1}, {}, LowerBitcast},
      {"tfl.zeros_like",
       kWideNumbers,
       {1},
       {},
       [](const Site& in) -> Lowered {
         return in[0].Scalar(0).BroadcastTo(in[0].dims());
       }},
      {"tfl.add_n", kNumbers, {1, kAnyNumber}, {}, LowerAddN},
      {"tfl.select", kAnyData, {3}, {}, LowerSelect, GenerateSelect, 6},
      {"tfl.select_v2",
       kAnyData,
       {3},
       {},
       [](const Site& in) -> Lowered { return in[0].Choose(in[1], in[2]); },
       GenerateSelect,
       6},
  };
}

}  // namespace misfold::tfl
