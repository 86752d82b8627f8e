// Ops that rearrange all of an array: broadcast, reshape, transpose, reverse
// and copy.

#include "ops/common.h"
#include "ops/families.h"

namespace misfold {
namespace {

constexpr int kLargestGeneratedRank = 5;

absl::StatusOr<Shape> InferBroadcast(const Node& node, OperandShapes in) {
  const Ints& axes = node.attributes[0];
  MISFOLD_RETURN_IF_ERROR(RequireEntries("dimensions", axes, in[0]->rank()));
  MISFOLD_RETURN_IF_ERROR(RequireAxes("dimensions", axes, node.shape.rank()));
  MISFOLD_RETURN_IF_ERROR(RequireShape(
      "the operand", *in[0], Shape(in[0]->type, Take(node.shape.dims, axes))));
  return node.shape.WithType(in[0]->type);
}

absl::StatusOr<Tensor> EvaluateBroadcast(const Node& node, Operands in,
                                         Evaluator& /*evaluator*/) {
  if (in[0]->size() == 1 && !in[0]->is_packed() &&
      node.shape.element_count() < kPackedFrom)
    return Tensor::Filled(node.shape, in[0]->At(0));
  const Ints source_strides = Strides(in[0]->dims());
  Ints strides(node.shape.rank(), 0);
  for (int d = 0; d < in[0]->rank(); ++d)
    strides[node.attributes[0][d]] = source_strides[d];
  const bool packs = in[0]->size() == 1 &&
                     node.shape.element_count() >= kPackedFrom &&
                     IsPlain(node.shape.type, in[0]->At(0));
  return ReadStrided(packs ? in[0]->PackedPlain() : *in[0], node.shape.dims, 0,
                     strides);
}

NodeId GenerateBroadcast(const Op& op, Draft& draft, NodeId x) {
  const Shape shape = draft.shape(x);
  const int rank =
      std::max(shape.rank(),
               std::min(shape.rank() + draft.random().Pick({0, 1, 1, 1, 2}),
                        kLargestGeneratedRank));
  Ints axes = Sequence(rank);
  draft.random().Shuffle(axes);
  axes.resize(shape.rank());
  if (draft.Percent(85)) absl::c_sort(axes);
  Shape result(shape.type, draft.Dims(rank));
  for (int d = 0; d < shape.rank(); ++d) result.dims[axes[d]] = shape.dims[d];
  return draft.Add(op, {x}, {.attributes = {axes}, .shape = result});
}

void LinkBroadcast(const Node& node, OperandShapes /*in*/, AxisLinks& links) {
  for (int d = 0; d < std::ssize(node.attributes[0]); ++d)
    links.Link({0, d}, {kResult, node.attributes[0][d]});
}

void RefitBroadcast(Node& node, OperandShapes in) {
  const Ints& axes = node.attributes[0];
  if (std::ssize(axes) != in[0]->rank() ||
      !AreDistinctAxes(axes, node.shape.rank()))
    return;
  for (int d = 0; d < in[0]->rank(); ++d)
    node.shape.dims[axes[d]] = in[0]->dims[d];
}

absl::StatusOr<Shape> InferReshape(const Node& node, OperandShapes in) {
  MISFOLD_REQUIRE(Product(node.shape.dims) == in[0]->element_count(),
                  in[0]->ToString(), " and ", node.shape.ToString(),
                  " differ in their number of elements");
  return node.shape.WithType(in[0]->type);
}

absl::StatusOr<Tensor> EvaluateReshape(const Node& node, Operands in,
                                       Evaluator& /*evaluator*/) {
  return in[0]->Reshaped(node.shape.dims);
}

// Adds an axis of size 1, merges two axes or splits one.
void RegroupAxes(Ints& dims, Random& random) {
  const int64_t rank = std::ssize(dims);
  const int64_t roll = random.Below(3);
  if (roll == 0 && rank >= 2) {
    const int64_t d = random.Below(rank - 1);
    dims[d] *= dims[d + 1];
    dims.erase(dims.begin() + d + 1);
  } else if (roll == 1 && rank >= 1) {
    const int64_t d = random.Below(rank);
    const int64_t factor = random.Pick({2, 2, 3, 4});
    if (dims[d] == 1) {
      dims.erase(dims.begin() + d);
    } else if (dims[d] % factor == 0 && rank < kLargestGeneratedRank) {
      dims[d] /= factor;
      dims.insert(dims.begin() + d + random.Below(2), factor);
    }
  } else if (rank < kLargestGeneratedRank) {
    dims.insert(dims.begin() + random.Below(rank + 1), 1);
  }
}

NodeId GenerateReshape(const Op& op, Draft& draft, NodeId x) {
  Shape result = draft.shape(x);
  if (draft.Percent(20)) {
    const NodeId alike = draft.Existing([&](const Shape& other) {
      return other.element_count() == result.element_count();
    });
    result.dims = draft.shape(alike).dims;
  } else if (draft.Percent(10)) {
    draft.random().Shuffle(result.dims);
  } else {
    do {
      RegroupAxes(result.dims, draft.random());
    } while (draft.Percent(45));
  }
  return draft.Add(op, {x}, {.shape = result});
}

// Links the axes that pass through unchanged.
void LinkReshape(const Node& node, OperandShapes in, AxisLinks& links) {
  const Ints source_strides = Strides(in[0]->dims);
  const Ints result_strides = Strides(node.shape.dims);
  int first_free = 0;
  for (int d = 0; d < in[0]->rank(); ++d) {
    for (int r = first_free; r < node.shape.rank(); ++r) {
      if (in[0]->dims[d] != node.shape.dims[r] ||
          source_strides[d] != result_strides[r])
        continue;
      links.Link({0, d}, {kResult, r});
      first_free = r + 1;
      break;
    }
  }
}

// Lets one axis take up a change in the number of elements.
void RefitReshape(Node& node, OperandShapes in) {
  const int64_t count = in[0]->element_count();
  Ints& dims = node.shape.dims;
  Ints by_size = Sequence(node.shape.rank());
  absl::c_stable_sort(by_size,
                      [&](int64_t a, int64_t b) { return dims[a] > dims[b]; });
  for (int64_t d : by_size) {
    if (Product(dims) == count) return;
    dims[d] = 1;
    if (const int64_t rest = Product(dims); rest > 0 && count % rest == 0)
      dims[d] = count / rest;
  }
}

absl::StatusOr<Shape> InferTranspose(const Node& node, OperandShapes in) {
  MISFOLD_RETURN_IF_ERROR(
      RequireEntries("dimensions", node.attributes[0], in[0]->rank()));
  MISFOLD_RETURN_IF_ERROR(
      RequireAxes("dimensions", node.attributes[0], in[0]->rank()));
  return Shape(in[0]->type, Take(in[0]->dims, node.attributes[0]));
}

absl::StatusOr<Tensor> EvaluateTranspose(const Node& node, Operands in,
                                         Evaluator& /*evaluator*/) {
  return Transposed(*in[0], node.attributes[0]);
}

NodeId GenerateTranspose(const Op& op, Draft& draft, NodeId x) {
  Ints order = Sequence(draft.shape(x).rank());
  if (order.size() < 2 && draft.Percent(85)) return kNoNode;
  draft.random().Shuffle(order);
  return draft.Add(op, {x}, {.attributes = {order}});
}

void LinkTranspose(const Node& node, OperandShapes /*in*/, AxisLinks& links) {
  for (int d = 0; d < std::ssize(node.attributes[0]); ++d)
    links.Link({0, node.attributes[0][d]}, {kResult, d});
}

absl::StatusOr<Shape> InferReverse(const Node& node, OperandShapes in) {
  MISFOLD_RETURN_IF_ERROR(
      RequireAxes("dimensions", node.attributes[0], in[0]->rank()));
  return *in[0];
}

absl::StatusOr<Tensor> EvaluateReverse(const Node& node, Operands in,
                                       Evaluator& /*evaluator*/) {
  Ints strides = Strides(node.shape.dims);
  int64_t base = 0;
  for (int64_t d : node.attributes[0]) {
    base += (node.shape.dims[d] - 1) * strides[d];
    strides[d] = -strides[d];
  }
  return ReadStrided(*in[0], node.shape.dims, base, strides);
}

NodeId GenerateReverse(const Op& op, Draft& draft, NodeId x) {
  Ints axes = draft.SomeAxes(draft.shape(x).rank());
  if (draft.Percent(20)) draft.random().Shuffle(axes);
  return draft.Add(op, {x}, {.attributes = {axes}});
}

absl::StatusOr<Shape> InferCopy(const Node& /*node*/, OperandShapes in) {
  return *in[0];
}

absl::StatusOr<Tensor> EvaluateCopy(const Node& /*node*/, Operands in,
                                    Evaluator& /*evaluator*/) {
  return *in[0];
}

NodeId TransposeBack(const Node& done, Draft& draft, NodeId x) {
  return draft.Add("transpose", {x},
                   {.attributes = {InversePermutation(done.attributes[0])}});
}

NodeId ReshapeBack(const Node& done, Draft& draft, NodeId x) {
  return draft.Reshape(x, draft.shape(done.operands[0]).dims);
}

}  // namespace

void AddLayoutOps(std::vector<Op>& ops) {
  const Spelling dimensions = {"dimensions", Syntax::kInts};
  ops.push_back({.name = "broadcast",
                 .role = Role::kBroadcast,
                 .fields = {AxesField("dimensions", kResult)},
                 .spelling = {dimensions},
                 .declares_dims = true,
                 .infer = InferBroadcast,
                 .evaluate = EvaluateBroadcast,
                 .generate = GenerateBroadcast,
                 .weight = 34,
                 .link_axes = LinkBroadcast,
                 .refit = RefitBroadcast});
  ops.push_back({.name = "reshape",
                 .declares_dims = true,
                 .infer = InferReshape,
                 .evaluate = EvaluateReshape,
                 .generate = GenerateReshape,
                 .weight = 38,
                 .undo = ReshapeBack,
                 .link_axes = LinkReshape,
                 .refit = RefitReshape});
  ops.push_back({.name = "transpose",
                 .fields = {AxesField("dimensions")},
                 .spelling = {dimensions},
                 .infer = InferTranspose,
                 .evaluate = EvaluateTranspose,
                 .generate = GenerateTranspose,
                 .weight = 32,
                 .undo = TransposeBack,
                 .link_axes = LinkTranspose});
  ops.push_back({.name = "reverse",
                 .fields = {AxesField("dimensions")},
                 .spelling = {dimensions},
                 .infer = InferReverse,
                 .evaluate = EvaluateReverse,
                 .generate = GenerateReverse,
                 .weight = 24});
  ops.push_back({.name = "copy",
                 .domain = kArrayOrTupleTypes,
                 .infer = InferCopy,
                 .evaluate = EvaluateCopy,
                 .generate = GenerateUnary,
                 .weight = 3});
  ops.push_back({.name = "opt-barrier",
                 .domain = kArrayOrTupleTypes,
                 .infer = InferCopy,
                 .evaluate = EvaluateCopy});
}

}  // namespace misfold
