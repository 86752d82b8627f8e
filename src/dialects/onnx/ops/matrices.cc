// MatMul, Gemm and Einsum.

#include "dialects/onnx/ops/families.h"
#include "dialects/onnx/ops/recipe.h"
#include "ops/common.h"
#include "ops/kit/einsum.h"

namespace misfold::onnx_ops {
namespace {

NodeId GenerateMatMul(const Op& op, Draft& draft, NodeId x) {
  const Ints dims = draft.shape(x).dims;
  if (dims.empty()) return kNoNode;
  const bool x_is_left = draft.Percent(75);
  const int64_t depth =
      dims[x_is_left || dims.size() == 1 ? dims.size() - 1 : dims.size() - 2];
  Ints other =
      x_is_left ? Ints{depth, draft.Extent()} : Ints{draft.Extent(), depth};
  if (draft.Percent(12)) {
    other = {depth};
  } else if (draft.Percent(25)) {
    other = Concat(
        BroadcastableDims(
            draft,
            {dims.begin(), dims.end() - std::min<size_t>(dims.size(), 2)},
            /*may_add_axes=*/true),
        other);
  }
  const NodeId weights = Weight(draft, x, other);
  return Recipe(op, draft).Add(x_is_left ? NodeIds{x, weights}
                                         : NodeIds{weights, x});
}

NodeId GenerateGemm(const Op& op, Draft& draft, NodeId x) {
  const Ints dims = draft.shape(x).dims;
  if (dims.size() != 2) return kNoNode;
  const int x_side = draft.Percent(80) ? 0 : 1;
  const std::array<int64_t, 2> transposed = {draft.Percent(25) ? 1 : 0,
                                             draft.Percent(40) ? 1 : 0};
  const int64_t depth = dims[x_side == transposed[x_side] ? 1 : 0];
  Ints result = {draft.Extent(), draft.Extent()};
  result[x_side] = dims[x_side == transposed[x_side] ? 0 : 1];
  const int side = 1 - x_side;
  NodeIds operands = {x, x, kLeftOut};
  operands[side] = Weight(draft, x,
                          side == transposed[side] ? Ints{result[side], depth}
                                                   : Ints{depth, result[side]});
  if (draft.Percent(60))
    operands[2] =
        Weight(draft, x,
               draft.Percent(50)
                   ? Ints{result[1]}
                   : BroadcastableDims(draft, result, /*may_add_axes=*/false));
  Recipe recipe(op, draft);
  for (const char* factor : {"alpha", "beta"})
    recipe.SetReal(
        factor, draft.random().Pick({1.0, 1.0, 1.0, 1.0, 2.0, 0.5, -1.0, 0.0}));
  return recipe.Set("transA", {transposed[0]})
      .Set("transB", {transposed[1]})
      .Add(operands);
}

// A product with a second operand that shares some axes, in any order.
NodeId GenerateEinsum(const Op& op, Draft& draft, NodeId x) {
  Ints sizes = draft.shape(x).dims;
  const int rank = draft.shape(x).rank();
  sizes.push_back(draft.Extent());
  const auto letters = [](const Ints& axes) {
    Ints text;
    for (int64_t axis : axes) text.push_back('a' + axis);
    return text;
  };
  Ints other = Concat(draft.SomeAxes(rank), {rank});
  Ints result = Concat(draft.SomeAxes(rank), {rank});
  if (draft.Percent(40)) draft.random().Shuffle(other);
  if (draft.Percent(40)) draft.random().Shuffle(result);
  const Ints left =
      Concat(Concat(letters(Sequence(rank)), {','}), letters(other));
  return Recipe(op, draft)
      .Set("equation", Concat(Concat(left, {'-', '>'}), letters(result)))
      .Add({x, Weight(draft, x, Take(sizes, other))});
}

}  // namespace

std::vector<AttributeSchema> GemmAttributes() {
  return {Flag("transA"), Flag("transB"), Real("alpha", 1), Real("beta", 1)};
}

Lowered GemmOf(const Site& site, Value a, Value b, Value c, double beta) {
  MISFOLD_REQUIRE(a.rank() == 2 && b.rank() == 2,
                  "its operands must be matrices");
  return ScaledProduct(site.Int("transA") != 0 ? a.Transposed({1, 0}) : a,
                       site.Int("transB") != 0 ? b.Transposed({1, 0}) : b,
                       site.Real("alpha"), c, beta);
}

std::vector<Schema> MatrixOps() {
  return {
      {.name = "MatMul",
       .min_operands = 2,
       .max_operands = 2,
       .domain = kFloatTypes | kWideIntegerTypes,
       .lower = [](const Site& s) { return MatMulOf(s[0], s[1]); },
       .generate = GenerateMatMul,
       .weight = 65},
      {.name = "Einsum",
       .max_operands = kAnyNumber,
       .domain = kNumberTypes,
       .attributes = {Text("equation")},
       .since = 12,
       .lower =
           [](const Site& s) {
             return Einsum(s.Text("equation"), s.operands());
           },
       .generate = GenerateEinsum,
       .weight = 3},
      {.name = "Gemm",
       .min_operands = 2,
       .max_operands = 3,
       .domain = kFloatTypes | kWideIntegerTypes,
       .attributes = GemmAttributes(),
       .lower =
           [](const Site& s) {
             return GemmOf(s, s[0], s[1], s[2], s.Real("beta"));
           },
       .generate = GenerateGemm,
       .weight = 90,
       .least_opset = [](const Node& /*node*/,
                         OperandShapes in) { return in.size() < 3 ? 11 : 0; },
       .widened = kHalfTypes},
  };
}

}  // namespace misfold::onnx_ops
