// MatMul, Gemm and Einsum.

#include "dialects/onnx/ops/families.h"
#include "dialects/onnx/ops/habits.h"
#include "ops/kit/einsum.h"

namespace misfold::onnx_ops {
namespace {

NodeId GenerateMatMul(Recipe& r) {
  const Ints dims = r.dims();
  if (dims.empty()) return kNoNode;
  const bool x_is_left = r.Percent(75);
  const int64_t depth =
      dims[x_is_left || dims.size() == 1 ? dims.size() - 1 : dims.size() - 2];
  Ints other = x_is_left ? Ints{depth, r.draft().Extent()}
                         : Ints{r.draft().Extent(), depth};
  if (r.Percent(12)) {
    other = {depth};
  } else if (r.Percent(25)) {
    other = Concat(
        r.Broadcastable(
            {dims.begin(), dims.end() - std::min<size_t>(dims.size(), 2)},
            /*may_grow=*/true),
        other);
  }
  const NodeId weights = r.Weight(other);
  return r.Add(x_is_left ? NodeIds{r.x(), weights} : NodeIds{weights, r.x()});
}

NodeId GenerateGemm(Recipe& r) {
  const Ints dims = r.dims();
  if (dims.size() != 2) return kNoNode;
  const int x_side = r.Percent(80) ? 0 : 1;
  const std::array<int64_t, 2> transposed = {r.Percent(25) ? 1 : 0,
                                             r.Percent(40) ? 1 : 0};
  const int64_t depth = dims[x_side == transposed[x_side] ? 1 : 0];
  Ints result = {r.draft().Extent(), r.draft().Extent()};
  result[x_side] = dims[x_side == transposed[x_side] ? 0 : 1];
  const int side = 1 - x_side;
  NodeIds operands = {r.x(), r.x(), kLeftOut};
  operands[side] =
      r.Weight(side == transposed[side] ? Ints{result[side], depth}
                                        : Ints{depth, result[side]});
  if (r.Percent(60))
    operands[2] =
        r.Weight(r.Percent(50) ? Ints{result[1]}
                               : r.Broadcastable(result, /*may_grow=*/false));
  for (const char* factor : {"alpha", "beta"})
    r.SetReal(factor,
              r.random().Pick({1.0, 1.0, 1.0, 1.0, 2.0, 0.5, -1.0, 0.0}));
  return r.Set("transA", {transposed[0]})
      .Set("transB", {transposed[1]})
      .Add(operands);
}

// A product with a second operand that shares some axes, in any order.
NodeId GenerateEinsum(Recipe& r) {
  Ints sizes = r.dims();
  sizes.push_back(r.draft().Extent());
  const auto letters = [](const Ints& axes) {
    Ints text;
    for (int64_t axis : axes) text.push_back('a' + axis);
    return text;
  };
  Ints other = Concat(r.draft().SomeAxes(r.rank()), {r.rank()});
  Ints result = Concat(r.draft().SomeAxes(r.rank()), {r.rank()});
  if (r.Percent(40)) r.random().Shuffle(other);
  if (r.Percent(40)) r.random().Shuffle(result);
  const Ints left =
      Concat(Concat(letters(Sequence(r.rank())), {','}), letters(other));
  return r.Set("equation", Concat(Concat(left, {'-', '>'}), letters(result)))
      .Add({r.x(), r.Weight(Take(sizes, other))});
}

}  // namespace

std::vector<AttributeSchema> GemmAttributes() {
  return {Flag("transA"), Flag("transB"), Real("alpha", 1), Real("beta", 1)};
}

Value GemmOf(const Site& site, Value a, Value b, Value c, double beta) {
  MISFOLD_ENSURE(a, a.rank() == 2 && b.rank() == 2,
                 "its operands must be matrices");
  return ScaledProduct(site.Int("transA") != 0 ? a.Transposed({1, 0}) : a,
                       site.Int("transB") != 0 ? b.Transposed({1, 0}) : b,
                       site.Real("alpha"), c, beta);
}

std::vector<Schema> MatrixOps() {
  return {
      {.name = "MatMul",
       .operands = {2},
       .domain = kFloatTypes | kWideIntegerTypes,
       .lower = [](const Site& s) -> Lowered { return MatMulOf(s[0], s[1]); },
       .generate = GenerateMatMul,
       .weight = 65},
      {.name = "Einsum",
       .operands = {1, kAnyNumber},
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
       .operands = {2, 3},
       .domain = kFloatTypes | kWideIntegerTypes,
       .attributes = GemmAttributes(),
       .lower = [](const Site& s) -> Lowered {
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
