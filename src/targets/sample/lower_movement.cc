// Stage `lower`, for ops that move data.

#include "dialects/list.h"
#include "ir/edit.h"
#include "ops/common.h"
#include "ops/convolution.h"
#include "ops/pad.h"
#include "targets/sample/passes.h"

namespace misfold::sample {
namespace {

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

bool FoldPad(const LowerRules& rules, const Graph& graph, Node& user) {
  if (user.operands.size() != 2 || graph[user.operands[0]].op->name != "pad")
    return false;
  const Node& pad = graph[user.operands[0]];
  if (user.op->name == "reduce-window") {
    return rules.edges_fold_into_window(pad) &&
           rules.pads_like_window(graph, pad.operands[1], user.operands[1]) &&
           AbsorbPad(pad, Sequence(pad.shape.rank()), user);
  }
  if (user.op->name != "convolution") return false;
  const Tensor* value = ConstantBehind(graph, pad.operands[1]);
  const Ints& axes = user.attributes[kInputAxes];
  return rules.edges_fold_into_convolution(pad) && value != nullptr &&
         (*value)[0].bits == 0 &&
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
    return FoldPad(rules.lower, graph, node);
  });
}

absl::StatusOr<bool> CropsToSlices(const Rules& /*rules*/, Graph& graph) {
  return RewriteEach(graph, [](NodeId /*id*/, Node& node) {
    return node.op->name == "pad" && CropToSlice(node);
  });
}

absl::StatusOr<bool> RemoveNoOps(const Rules& rules, Graph& graph) {
  return rules.lower.reports_change(
      RewriteEach(graph, [&](NodeId id, const Node& node) {
        if (!IsNoOp(graph, node)) return false;
        ReplaceUses(graph, id, node.operands[0]);
        return true;
      }));
}

}  // namespace misfold::sample
