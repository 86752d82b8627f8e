// Arithmetic, logic and math on one or two arrays of one shape.

#include "ir/boundaries.h"
#include "ops/common.h"
#include "ops/families.h"
#include "value/arithmetic.h"
#include "value/bitwise.h"
#include "value/order.h"
#include "value/rounding.h"
#include "value/transcendental.h"

namespace misfold {
namespace {

absl::StatusOr<Shape> InferElementwise(const Node& /*node*/, OperandShapes in) {
  MISFOLD_RETURN_IF_ERROR(
      RequireShape("the second operand", *in.back(), *in[0]));
  return *in[0];
}

absl::StatusOr<Shape> InferPredicate(const Node& /*node*/, OperandShapes in) {
  return in[0]->WithType(DType::kPred);
}

absl::StatusOr<Tensor> EvaluateUnary(const Node& node, Operands in,
                                     Evaluator& evaluator) {
  if (auto result = OnPlanes(node, in, evaluator)) return *std::move(result);
  const Tensor& x = *in[0];
  return Tabulate(node.shape,
                  [&](int64_t i) { return node.op->unary(x.type(), x.At(i)); });
}

absl::StatusOr<Tensor> EvaluateBinary(const Node& node, Operands in,
                                      Evaluator& evaluator) {
  if (auto result = OnPlanes(node, in, evaluator)) return *std::move(result);
  const Tensor& a = *in[0];
  const Tensor& b = *in[1];
  const auto binary = node.op->binary;
  const DType type = a.type();
  if (a.is_packed() || b.is_packed())
    return Tabulate(node.shape,
                    [&](int64_t i) { return binary(type, a.At(i), b.At(i)); });
  const Element* first = a.elements().data();
  const Element* second = b.elements().data();
  return Tabulate(node.shape,
                  [=](int64_t i) { return binary(type, first[i], second[i]); });
}

NodeId GenerateBinary(const Op& op, Draft& draft, NodeId x) {
  const NodeId other = draft.Operand(draft.shape(x));
  return draft.Percent(60) ? draft.Add(op, {x, other})
                           : draft.Add(op, {other, x});
}

Op Unary(absl::string_view name, TypeSet domain, int weight,
         decltype(Op::unary) function) {
  return {.name = name,
          .domain = domain,
          .infer = InferElementwise,
          .evaluate = EvaluateUnary,
          .generate = GenerateUnary,
          .weight = weight,
          .plainer = name == "negate" ? "" : "negate",
          .unary = function};
}

Op Binary(absl::string_view name, TypeSet domain, int weight,
          decltype(Op::binary) function, absl::string_view plainer) {
  return {.name = name,
          .min_operands = 2,
          .max_operands = 2,
          .domain = domain,
          .infer = InferElementwise,
          .evaluate = EvaluateBinary,
          .generate = GenerateBinary,
          .weight = weight,
          .plainer = plainer,
          .binary = function};
}

Op Monoid(Op op, decltype(Op::identity) identity, bool idempotent) {
  op.identity = identity;
  op.idempotent = idempotent;
  return op;
}

Element Zero(DType type) { return Element::Of(type, 0); }
Element One(DType type) { return Element::Of(type, 1); }
Element AllOnes(DType type) { return Element::Integer(WrapTo(type, -1)); }

void AddPlaneFunctions(std::vector<Op>& ops) {
  struct Entry {
    absl::string_view op;
    PlaneFunction function;
    Rounding rounding;
  };
  for (const Entry& entry : std::initializer_list<Entry>{
           {"add", PlaneFunction::kAdd, Rounding::kUnlessExact},
           {"subtract", PlaneFunction::kSubtract, Rounding::kUnlessExact},
           {"multiply", PlaneFunction::kMultiply, Rounding::kUnlessExact},
           {"maximum", PlaneFunction::kMaximum, Rounding::kNone},
           {"minimum", PlaneFunction::kMinimum, Rounding::kNone},
           {"negate", PlaneFunction::kNegate, Rounding::kNone},
           {"abs", PlaneFunction::kAbs, Rounding::kNone},
           {"round-nearest-even", PlaneFunction::kRoundHalfEven,
            Rounding::kNone},
           {"divide", PlaneFunction::kDivide, Rounding::kAlways},
           {"power", PlaneFunction::kPower, Rounding::kAlways},
           {"sqrt", PlaneFunction::kSqrt, Rounding::kAlways},
           {"rsqrt", PlaneFunction::kRsqrt, Rounding::kAlways},
           {"exponential", PlaneFunction::kExp, Rounding::kAlways},
           {"log", PlaneFunction::kLog, Rounding::kAlways},
           {"logistic", PlaneFunction::kLogistic, Rounding::kAlways},
           {"tanh", PlaneFunction::kTanh, Rounding::kAlways},
           {"erf", PlaneFunction::kErf, Rounding::kAlways}}) {
    Op& op = *absl::c_find_if(
        ops, [&](const Op& other) { return other.name == entry.op; });
    op.on_planes = entry.function;
    op.rounding = entry.rounding;
  }
}

}  // namespace

void AddElementwiseOps(std::vector<Op>& ops) {
  constexpr TypeSet kTypesWithSign = kSignedTypes | kFloatTypes;
  Op is_finite = Unary("is-finite", kFloatTypes, 1, IsFinite);
  is_finite.infer = InferPredicate;
  ops.insert(
      ops.end(),
      {
          Monoid(Binary("add", kArrayTypes, 30, Add, ""), Zero, false),
          Binary("subtract", kNumberTypes, 30, Subtract, "add"),
          Monoid(Binary("multiply", kArrayTypes, 30, Multiply, "subtract"), One,
                 false),
          Binary("divide", kNumberTypes, 24, Divide, "multiply"),
          Binary("remainder", kNumberTypes, 10, Remainder, "divide"),
          Binary("power", kNumberTypes, 8, Power, "divide"),
          Binary("atan2", kFloatTypes, 2, Atan2, "divide"),
          Monoid(Binary("maximum", kArrayTypes, 14, Maximum, "divide"),
                 LowestValue, true),
          Monoid(Binary("minimum", kArrayTypes, 14, Minimum, "maximum"),
                 HighestValue, true),
          Monoid(Binary("and", kLogicTypes, 10, And, "minimum"), AllOnes, true),
          Monoid(Binary("or", kLogicTypes, 8, Or, "and"), Zero, true),
          Monoid(Binary("xor", kLogicTypes, 4, Xor, "or"), Zero, false),
          Binary("shift-left", kIntegerTypes, 4, ShiftLeft, "xor"),
          Binary("shift-right-logical", kIntegerTypes, 4, ShiftRightLogical,
                 "shift-left"),
          Binary("shift-right-arithmetic", kIntegerTypes, 4,
                 ShiftRightArithmetic, "shift-right-logical"),
          Unary("negate", kNumberTypes, 10, Negate),
          Unary("abs", kTypesWithSign, 10, Abs),
          Unary("sign", kTypesWithSign, 3, Sign),
          Unary("not", kLogicTypes, 5, Not),
          Unary("popcnt", kIntegerTypes, 1, PopulationCount),
          Unary("count-leading-zeros", kIntegerTypes, 1, CountLeadingZeros),
          Unary("floor", kFloatTypes, 2, Floor),
          Unary("ceil", kFloatTypes, 2, Ceil),
          Unary("round-nearest-afz", kFloatTypes, 1, RoundHalfAway),
          Unary("round-nearest-even", kFloatTypes, 1, RoundHalfEven),
          Unary("sqrt", kFloatTypes, 6, Sqrt),
          Unary("rsqrt", kFloatTypes, 5, Rsqrt),
          Unary("cbrt", kFloatTypes, 1, Cbrt),
          Unary("exponential", kFloatTypes, 6, Exp),
          Unary("exponential-minus-one", kFloatTypes, 1, Expm1),
          Unary("log", kFloatTypes, 6, Log),
          Unary("log-plus-one", kFloatTypes, 1, Log1p),
          Unary("logistic", kFloatTypes, 1, Logistic),
          Unary("tanh", kFloatTypes, 1, Tanh),
          Unary("erf", kFloatTypes, 1, Erf),
          Unary("sine", kFloatTypes, 1, Sine),
          Unary("cosine", kFloatTypes, 1, Cosine),
          Unary("tan", kFloatTypes, 1, Tan),
          is_finite,
      });
  AddPlaneFunctions(ops);
}

}  // namespace misfold
