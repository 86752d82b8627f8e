#include "ops/kit/adjoint.h"

#include <map>

#include "ops/kit/indices.h"
#include "value/index.h"

namespace misfold::kit {
namespace {

// For an op that only moves elements. Running it on their offsets tells where
// each element of its result came from.
Lowered ThroughMove(const Node& node, size_t moved, Value dy) {
  const Value source = dy.Sibling(node.operands[moved]);
  const int64_t count = source.count();
  std::vector<Value> operands;
  for (size_t k = 0; k < node.operands.size(); ++k) {
    const Value operand = dy.Sibling(node.operands[k]);
    if (k == moved) {
      operands.push_back(dy.Iota(count).Reshaped(source.dims()));
    } else if (IsFloat(operand.type())) {
      // Other elements get a spare place, which is dropped at the end.
      operands.push_back(dy.Iota(1)
                             .Scalar(static_cast<double>(count))
                             .BroadcastTo(operand.dims()));
    } else {
      operands.push_back(operand);
    }
  }
  const Value places =
      operands[0].Core(node.op->name, {operands.begin() + 1, operands.end()},
                       {.attributes = node.attributes,
                        .shape = node.shape.WithType(DType::kS32)});
  MISFOLD_ASSIGN_OR_RETURN(
      const Value sums, ScatteredElements(dy.Scalar(0).BroadcastTo({count + 1}),
                                          places.Reshaped({dy.count()}),
                                          dy.Reshaped({dy.count()}), 0, "add"));
  return sums.Sliced(0, 0, count).Reshaped(source.dims());
}

// Each element gets the sum over the windows that hold it.
Value ThroughWindows(const Node& node, const Ints& dims, Value dy) {
  Attributes window = node.attributes;
  for (int d = 0; d < dy.rank(); ++d) {
    const int64_t low = window[kWindowLow][d];
    const int64_t stride = std::exchange(window[kWindowStride][d], 1);
    window[kBaseDilation][d] = stride;
    window[kWindowLow][d] =
        (window[kWindowSize][d] - 1) * window[kWindowDilation][d] - low;
    window[kWindowHigh][d] = dims[d] + low - (dy.size(d) - 1) * stride - 1;
  }
  return dy.Windowed("add", std::move(window));
}

// The part of the gradient of operand `k` that comes from `node`.
Lowered ThroughNode(const Node& node, size_t k, Value dy) {
  const absl::string_view op = node.op->name;
  const Value operand = dy.Sibling(node.operands[k]);
  const auto other = [&] { return dy.Sibling(node.operands[1 - k]); };
  if (op == "add" || (op == "subtract" && k == 0)) return dy;
  if (op == "negate" || op == "subtract") return dy.Core("negate");
  if (op == "multiply") return dy * other();
  if (op == "divide" && k == 0) return dy / other();
  if (op == "convert") return dy.As(operand.type());
  if (op == "reshape") return dy.Reshaped(operand.dims());
  if (op == "select") {
    const Value zero = dy.Scalar(0);
    // Such a select only passes on the marks of its condition.
    if (node.operands[1] == node.operands[2])
      return k == 1 ? dy : zero.BroadcastTo(dy.dims());
    return dy.Sibling(node.operands[0])
        .Choose(k == 1 ? dy : zero, k == 1 ? zero : dy);
  }
  if (op == "reduce-window") return ThroughWindows(node, operand.dims(), dy);
  if (op == "reduce") {
    Ints kept = operand.dims();
    for (int64_t axis : node.attributes[0]) kept[axis] = 1;
    return dy.Reshaped(kept).BroadcastTo(operand.dims());
  }
  for (absl::string_view mover : {"broadcast", "concatenate", "gather", "pad",
                                  "reverse", "slice", "transpose"}) {
    if (op == mover) return ThroughMove(node, k, dy);
  }
  return absl::InternalError(absl::StrCat(op, " is not linear"));
}

}  // namespace

Lowered Adjoint(Value x, Value y, Value dy) {
  if (!x || !y) return x.Absent();
  MISFOLD_REQUIRE(dy.shape() == y.shape(),
                  "its gradient does not suit the result");
  const Value zeros = x.Scalar(0).BroadcastTo(x.dims());
  if (y.count() == 0 || y.id() < x.id()) return zeros;
  std::vector<bool> depends(y.id() + 1);
  depends[x.id()] = true;
  for (NodeId id = x.id() + 1; id <= y.id(); ++id) {
    const Node node = x.Sibling(id).node();
    depends[id] =
        IsFloat(node.shape.type) &&
        absl::c_any_of(node.operands, [&](NodeId one) { return depends[one]; });
  }
  std::map<NodeId, Value> gradients = {{y.id(), dy}};
  while (!gradients.empty() && gradients.rbegin()->first != x.id()) {
    const auto last = gradients.extract(gradients.rbegin()->first);
    const Node node = x.Sibling(last.key()).node();
    for (size_t k = 0; k < node.operands.size(); ++k) {
      if (!depends[node.operands[k]]) continue;
      MISFOLD_ASSIGN_OR_RETURN(const Value part,
                               ThroughNode(node, k, last.mapped()));
      if (!part) return part;
      const auto [entry, is_first] = gradients.emplace(node.operands[k], part);
      if (!is_first) entry->second = entry->second + part;
    }
  }
  return gradients.empty() ? zeros : gradients.begin()->second;
}

}  // namespace misfold::kit
