// Stage `lower`, for ops that move data.

#include "dialects/list.h"
#include "ir/edit.h"
#include "ops/common.h"
#include "ops/convolution.h"
#include "ops/pad.h"
#include "targets/sample/passes.h"

namespace misfold::sample {
namespace {

bool HasNegativeEdge(const Node& pad) {
  const auto negative = [](int64_t amount) { return amount < 0; };
  return absl::c_any_of(pad.attributes[kPadLow], negative) ||
         absl::c_any_of(pad.attributes[kPadHigh], negative);
}

// Whether two scalars are the same for certain.
bool AreSameScalar(const Graph& graph, NodeId a, NodeId b) {
  const Tensor* first = ConstantBehind(graph, a);
  const Tensor* second = ConstantBehind(graph, b);
  return a == b || (first != nullptr && second != nullptr &&
                    (*first)[0].bits == (*second)[0].bits);
}

// Adds the pad's edges to a window that runs along `axes` of its result.
bool AbsorbPad(const Node& pad, const Ints& axes, Node& user) {
  const Ints& low = pad.attributes[kPadLow];
  const Ints& high = pad.attributes[kPadHigh];
  const Ints others = OtherAxes(pad.shape.rank(), axes);
  // A dilated base would have holes between the pad's elements too.
  if (!AllAre(pad.attributes[kPadInterior], 0) ||
      !AllAre(user.attributes[kBaseDilation], 1) ||
      !AllAre(Take(low, others), 0) || !AllAre(Take(high, others), 0)) {
    return false;
  }
  for (size_t d = 0; d < axes.size(); ++d) {
    user.attributes[kWindowLow][d] += low[axes[d]];
    user.attributes[kWindowHigh][d] += high[axes[d]];
  }
  user.operands[0] = pad.operands[0];
  return true;
}

bool FoldPad(const Rules& rules, const Graph& graph, Node& user) {
  if (user.operands.size() != 2 || graph[user.operands[0]].op->name != "pad")
    return false;
  const Node& pad = graph[user.operands[0]];
  if (user.op->name == "reduce-window") {
    return !(rules.window_refuses_crop && HasNegativeEdge(pad)) &&
           (!rules.window_checks_pad_value ||
            AreSameScalar(graph, pad.operands[1], user.operands[1])) &&
           AbsorbPad(pad, Sequence(pad.shape.rank()), user);
  }
  if (user.op->name != "convolution") return false;
  const Tensor* value = ConstantBehind(graph, pad.operands[1]);
  const Ints& axes = user.attributes[kInputAxes];
  return !(rules.convolution_refuses_crop && HasNegativeEdge(pad)) &&
         value != nullptr && (*value)[0].bits == 0 &&
         AbsorbPad(pad, Ints(axes.begin() + kFirstSpatialAxis, axes.end()),
                   user);
}

bool CropToSlice(Node& pad) {
  const auto positive = [](int64_t amount) { return amount > 0; };
  if (!HasNegativeEdge(pad) ||
      absl::c_any_of(pad.attributes, [&](const Ints& amounts) {
        return absl::c_any_of(amounts, positive);
      }))
    return false;
  Attributes slice = {{}, {}, Ints(pad.shape.rank(), 1)};
  for (int d = 0; d < pad.shape.rank(); ++d) {
    slice[0].push_back(-pad.attributes[kPadLow][d]);
    slice[1].push_back(slice[0][d] + pad.shape.dims[d]);
  }
  pad = {.op = Ops().Find("slice"),
         .shape = pad.shape,
         .operands = {pad.operands[0]},
         .attributes = std::move(slice),
         .name = pad.name};
  return true;
}

bool IsNoOp(const Graph& graph, const Node& node) {
  if (node.operands.empty() || node.shape != graph[node.operands[0]].shape)
    return false;
  const absl::string_view op = node.op->name;
  if (op == "pad")
    return absl::c_all_of(node.attributes, [](const Ints& amounts) {
      return AllAre(amounts, 0);
    });
  if (op == "transpose" || op == "broadcast")
    return absl::c_is_sorted(node.attributes[0]);
  return op == "copy" || op == "reshape" || op == "slice" || op == "convert";
}

}  // namespace

absl::StatusOr<bool> FoldPads(const Rules& rules, Graph& graph) {
  return RewriteEach(graph, [&](NodeId /*id*/, Node& node) {
    return FoldPad(rules, graph, node);
  });
}

absl::StatusOr<bool> CropsToSlices(const Rules& /*rules*/, Graph& graph) {
  return RewriteEach(graph, [](NodeId /*id*/, Node& node) {
    return node.op->name == "pad" && CropToSlice(node);
  });
}

absl::StatusOr<bool> RemoveNoOps(const Rules& rules, Graph& graph) {
  const bool changed = RewriteEach(graph, [&](NodeId id, const Node& node) {
    if (!IsNoOp(graph, node)) return false;
    ReplaceUses(graph, id, node.operands[0]);
    return true;
  });
  return changed && rules.reports_change;
}

}  // namespace misfold::sample
