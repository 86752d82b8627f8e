#include "targets/sample/rules.h"

#include "ops/pad.h"

namespace misfold::sample {

std::optional<double> OneElementConstant(const Graph& graph, NodeId operand) {
  const Tensor* constant = ConstantBehind(graph, operand);
  if (constant == nullptr || constant->size() != 1) return std::nullopt;
  const double value = (*constant)[0].number(constant->type());
  // Scalars are doubles, which hold neither all 64-bit integers nor a NaN's
  // bits.
  if (std::isnan(value) ||
      (!IsFloat(constant->type()) && std::abs(value) >= 0x1p53))
    return std::nullopt;
  return value;
}

bool HasNegativeEdge(const Node& pad) {
  const auto negative = [](int64_t amount) { return amount < 0; };
  return absl::c_any_of(pad.attributes[kPadLow], negative) ||
         absl::c_any_of(pad.attributes[kPadHigh], negative);
}

bool AreSameScalar(const Graph& graph, NodeId a, NodeId b) {
  const Tensor* first = ConstantBehind(graph, a);
  const Tensor* second = ConstantBehind(graph, b);
  return a == b || (first != nullptr && second != nullptr &&
                    (*first)[0].bits == (*second)[0].bits);
}

}  // namespace misfold::sample
