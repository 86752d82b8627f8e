// Tuples, and the ops that call a whole computation.

#include "ir/verifier.h"
#include "ops/bodies.h"
#include "ops/control_generation.h"
#include "ops/families.h"
#include "ops/loop_limit.h"
#include "ops/scalar_body.h"

namespace misfold {
namespace {

template <typename T>
std::vector<T> Copies(absl::Span<const T* const> pointers) {
  std::vector<T> copies;
  copies.reserve(pointers.size());
  for (const T* pointer : pointers) copies.push_back(*pointer);
  return copies;
}

absl::StatusOr<Shape> InferTuple(const Node& /*node*/, OperandShapes in) {
  return Shape::Tuple(Copies(in));
}

absl::StatusOr<Tensor> EvaluateTuple(const Node& /*node*/, Operands in,
                                     Evaluator& /*evaluator*/) {
  return Tensor::Tuple(Copies(in));
}

absl::StatusOr<Shape> InferTupleElement(const Node& node, OperandShapes in) {
  const int64_t index = node.attribute(0);
  MISFOLD_REQUIRE(index >= 0 && index < std::ssize(in[0]->parts),
                  "the tuple has no element ", index);
  return in[0]->parts[index];
}

absl::StatusOr<Tensor> EvaluateTupleElement(const Node& node, Operands in,
                                            Evaluator& /*evaluator*/) {
  return in[0]->parts()[node.attribute(0)];
}

absl::StatusOr<Shape> InferCall(const Node& node, OperandShapes in) {
  const Graph& body = *node.bodies[0];
  MISFOLD_RETURN_IF_ERROR(
      CheckSignature(body, Copies(in), body.result_shape()));
  return body.result_shape();
}

absl::StatusOr<Tensor> EvaluateCall(const Node& node, Operands in,
                                    Evaluator& evaluator) {
  return evaluator.Call(*node.bodies[0], Copies(in));
}

absl::StatusOr<Shape> InferMap(const Node& node, OperandShapes in) {
  MISFOLD_RETURN_IF_ERROR(RequireSameDims(in));
  std::vector<Shape> scalars;
  for (const Shape* array : in) scalars.emplace_back(array->type);
  const Shape& result = node.bodies[0]->result_shape();
  MISFOLD_REQUIRE(result.is_scalar(), "its computation must give a scalar");
  MISFOLD_RETURN_IF_ERROR(CheckSignature(*node.bodies[0], scalars, result));
  return in[0]->WithType(result.type);
}

absl::StatusOr<Tensor> EvaluateMap(const Node& node, Operands in,
                                   Evaluator& evaluator) {
  ScalarBody body(*node.bodies[0], evaluator);
  Tensor result = Tabulate(
      node.shape, [&](int64_t i) { return body.Call(RowAt(in, i))[0]; });
  MISFOLD_RETURN_IF_ERROR(body.status());
  return result;
}

absl::StatusOr<Shape> InferWhile(const Node& node, OperandShapes in) {
  MISFOLD_RETURN_IF_ERROR(
      CheckSignature(*node.bodies[0], {*in[0]}, Shape(DType::kPred)));
  MISFOLD_RETURN_IF_ERROR(CheckSignature(*node.bodies[1], {*in[0]}, *in[0]));
  return *in[0];
}

absl::StatusOr<Tensor> EvaluateWhile(const Node& node, Operands in,
                                     Evaluator& evaluator) {
  Tensor state = *in[0];
  uint8_t marks = 0;
  LoopLimit limit(node, evaluator);
  while (true) {
    MISFOLD_ASSIGN_OR_RETURN(const Tensor go_on,
                             evaluator.Call(*node.bodies[0], {state}));
    marks |= go_on[0].marks_as_choice();
    if (go_on[0].bits == 0) return marks == 0 ? state : state.Clone(marks);
    MISFOLD_RETURN_IF_ERROR(evaluator.CountLoopTrip());
    MISFOLD_ASSIGN_OR_RETURN(Tensor next,
                             evaluator.Call(*node.bodies[1], {state}));
    MISFOLD_RETURN_IF_ERROR(limit.Check(state, next));
    state = std::move(next);
  }
}

absl::StatusOr<Shape> InferConditional(const Node& node, OperandShapes in) {
  MISFOLD_REQUIRE(node.bodies.size() + 1 == in.size(),
                  "it needs one operand for each branch");
  const bool by_predicate =
      *in[0] == Shape(DType::kPred) && node.bodies.size() == 2;
  MISFOLD_REQUIRE(
      by_predicate || *in[0] == Shape(DType::kS32),
      "it chooses by a pred[] between two branches, or by an s32[]");
  for (size_t i = 0; i < node.bodies.size(); ++i) {
    MISFOLD_REQUIRE(node.bodies[i] != nullptr, "branch ", i, " is missing");
    MISFOLD_RETURN_IF_ERROR(CheckSignature(*node.bodies[i], {*in[i + 1]},
                                           node.bodies[0]->result_shape()));
  }
  return node.bodies[0]->result_shape();
}

absl::StatusOr<Tensor> EvaluateConditional(const Node& node, Operands in,
                                           Evaluator& evaluator) {
  const Element& choice = (*in[0])[0];
  const int64_t last = std::ssize(node.bodies) - 1;
  int64_t branch =
      in[0]->type() == DType::kPred ? 1 - choice.bits : choice.bits;
  if (branch < 0 || branch > last) branch = last;
  MISFOLD_ASSIGN_OR_RETURN(
      const Tensor result,
      evaluator.Call(*node.bodies[branch], {*in[branch + 1]}));
  return choice.marks == 0 ? result : result.Clone(choice.marks_as_choice());
}

void RefitCalled(Node& node, OperandShapes in) {
  for (Body& body : node.bodies) RefitBody(body, Copies(in));
}

void RefitBranches(Node& node, OperandShapes in) {
  for (size_t b = 0; b < node.bodies.size() && b + 1 < in.size(); ++b)
    RefitBody(node.bodies[b], {*in[b + 1]});
}

void LinkNothing(const Node& /*node*/, OperandShapes /*in*/,
                 AxisLinks& /*links*/) {}

}  // namespace

void AddControlOps(std::vector<Op>& ops) {
  Op call = {.name = "call",
             .min_operands = 0,
             .max_operands = kAnyNumber,
             .domain = kArrayOrTupleTypes,
             .spelling = {{"to_apply", Syntax::kBody}},
             .bodies = 1,
             .infer = InferCall,
             .evaluate = EvaluateCall,
             .link_axes = LinkNothing,
             .refit = RefitCalled};
  Op fusion = call;
  call.generate = GenerateCall;
  call.weight = 2;
  fusion.name = "fusion";
  fusion.fields = {{.name = "kind",
                    .kind = FieldKind::kChoice,
                    .choices = {"kLoop", "kInput", "kOutput", "kCustom"}}};
  fusion.spelling = {{"kind", Syntax::kChoice}, {"calls", Syntax::kBody}};
  ops.insert(ops.end(), {call, fusion});
  ops.push_back({.name = "tuple",
                 .role = Role::kTuple,
                 .min_operands = 0,
                 .max_operands = kAnyNumber,
                 .domain = kArrayOrTupleTypes,
                 .infer = InferTuple,
                 .evaluate = EvaluateTuple});
  ops.push_back({.name = "get-tuple-element",
                 .role = Role::kTupleElement,
                 .domain = Only(DType::kTuple),
                 .fields = {{.name = "index", .kind = FieldKind::kLabel}},
                 .spelling = {{"index", Syntax::kInt}},
                 .infer = InferTupleElement,
                 .evaluate = EvaluateTupleElement});
  ops.push_back({.name = "map",
                 .max_operands = kAnyNumber,
                 .fields = {AxesField("dimensions")},
                 .spelling = {{"dimensions", Syntax::kInts, 0, true},
                              {"to_apply", Syntax::kBody}},
                 .bodies = 1,
                 .infer = InferMap,
                 .evaluate = EvaluateMap});
  ops.push_back({.name = "while",
                 .domain = kArrayOrTupleTypes,
                 .spelling = {{"condition", Syntax::kBody, 0},
                              {"body", Syntax::kBody, 1}},
                 .bodies = 2,
                 .infer = InferWhile,
                 .evaluate = EvaluateWhile,
                 .generate = GenerateWhile,
                 .weight = 6,
                 .link_axes = LinkNothing,
                 .refit = RefitCalled});
  ops.push_back(
      {.name = "conditional",
       .min_operands = 2,
       .max_operands = kAnyNumber,
       .domain = kArrayOrTupleTypes,
       .spelling = {{"branch_computations", Syntax::kBodies, 0, true},
                    {"true_computation", Syntax::kBody, 0, true, true},
                    {"false_computation", Syntax::kBody, 1, true, true}},
       .bodies = kAnyNumber,
       .infer = InferConditional,
       .evaluate = EvaluateConditional,
       .generate = GenerateConditional,
       .weight = 3,
       .link_axes = LinkNothing,
       .refit = RefitBranches});
}

}  // namespace misfold
