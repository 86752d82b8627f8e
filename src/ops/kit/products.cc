#include "ops/kit/products.h"

#include "ops/common.h"

namespace misfold::kit {
namespace {

// Whether the integer type of `x` holds `factor`.
bool IsFactorOf(Value x, double factor) {
  return Element::Of(x.type(), factor).number(x.type()) == factor;
}

Value ScaledSum(Value product, double alpha, Value addend, double beta) {
  const Value scaled = product * alpha;
  if (!addend) return scaled;
  // Runtimes do not read C then, though zero times NaN is NaN.
  return beta == 0 ? scaled.SpecialWith(addend) : scaled + addend * beta;
}

}  // namespace

Value MatMulOf(Value a, Value b) {
  MISFOLD_ENSURE(a, a.rank() > 0 && b.rank() > 0 && a.type() == b.type(),
                 "its operands must be arrays of one type");
  // A vector has no axis of rows or columns.
  const auto split = [](Value x) {
    const Ints dims = x.dims();
    const auto* matrix = dims.end() - std::min(x.rank(), 2);
    return std::pair(Ints(dims.begin(), matrix), Ints(matrix, dims.end()));
  };
  const auto [a_batch, a_matrix] = split(a);
  const auto [b_batch, b_matrix] = split(b);
  if (b_batch.empty())
    return a.Core("dot", {b},
                  {.attributes = {{}, {}, {a.rank() - 1}, {0}},
                   .shape = Shape(a.type())});
  const Ints batch = a.Scalar(0).BroadcastTo(a_batch).CommonDims(b_batch);
  const int64_t count = std::ssize(batch);
  return a.BroadcastTo(Concat(batch, a_matrix))
      .Core("dot", {b.BroadcastTo(Concat(batch, b_matrix))},
            {.attributes = {Sequence(count),
                            Sequence(count),
                            {count + std::ssize(a_matrix) - 1},
                            {count}},
             .shape = Shape(a.type())});
}

Value ScaledProduct(Value a, Value b, double alpha, Value c, double beta) {
  const Value product = MatMulOf(a, b);
  MISFOLD_ENSURE(a, !c || c.type() == a.type(), "C must have the type of A");
  const Value addend = c ? c.BroadcastTo(product.dims()) : c;
  if (IsFloat(a.type()) || (IsFactorOf(a, alpha) && IsFactorOf(a, beta)))
    return ScaledSum(product, alpha, addend, beta);
  return ScaledSum(product.As(DType::kF64), alpha,
                   c ? addend.As(DType::kF64) : c, beta)
      .As(a.type());
}

}  // namespace misfold::kit
