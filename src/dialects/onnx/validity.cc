#include "dialects/onnx/validity.h"

#include "absl/container/flat_hash_set.h"
#include "absl/strings/match.h"
#include "absl/strings/str_split.h"
#include "dialects/onnx/scope.h"
#include "dialects/onnx/traversal.h"

namespace misfold {
namespace {

struct KnownOp {
  absl::string_view name;
  int since;
  absl::string_view attributes;
};

// By name, and then by opset.
constexpr auto kKnownOps = std::to_array<KnownOp>({
#include "dialects/onnx/known_ops.inc"
});

const KnownOp* FindKnownOp(absl::string_view name, int opset) {
  const auto* after =
      absl::c_partition_point(kKnownOps, [&](const KnownOp& op) {
        return std::pair(op.name, op.since) <= std::pair(name, opset);
      });
  return after != kKnownOps.begin() && after[-1].name == name ? after - 1
                                                              : nullptr;
}

bool AllowsAttribute(const KnownOp& op, absl::string_view name) {
  // ONNX's checker passes names with two underscores, which tools use for
  // notes. The schemas of these two ops allow any.
  return absl::StartsWith(name, "__") ||
         absl::EndsWith(op.name, "LayerNormalization") ||
         absl::c_linear_search(absl::StrSplit(op.attributes, ' '), name);
}

bool IsOfDefaultDomain(const onnx::NodeProto& node,
                       const OnnxFunctions& functions) {
  return FullOpName(node) == node.op_type() && functions.Local(node) == nullptr;
}

// Empty if there is none.
template <typename Messages>
absl::string_view RepeatedName(const Messages& messages) {
  absl::flat_hash_set<absl::string_view> names;
  for (const auto& message : messages) {
    if (messages.size() > 1 && !names.insert(message.name()).second)
      return message.name();
  }
  return "";
}

}  // namespace

absl::Status CheckIsUnambiguous(const onnx::ModelProto& model) {
  const OnnxFunctions functions(model);
  absl::Status status;
  ForEachNode(model, [&](const onnx::NodeProto& node, int opset) {
    if (!status.ok()) return;
    if (opset == 0 && IsOfDefaultDomain(node, functions))
      status = Invalid(PlaceOfNode(node),
                       ": the model imports no opset for the default domain");
    if (const auto name = RepeatedName(node.attribute()); !name.empty())
      status = Invalid(PlaceOfNode(node), ": two attributes are named ", name);
  });
  ForEachGraph(model, [&](const onnx::GraphProto& graph) {
    if (const auto name = RepeatedName(graph.initializer()); !name.empty())
      status.Update(Invalid("two initializers are named ", name));
  });
  return status;
}

std::map<std::string, std::string> UnknownOpsAndAttributes(
    const onnx::ModelProto& model) {
  const OnnxFunctions functions(model);
  std::map<std::string, std::string> faults;
  ForEachNode(model, [&](const onnx::NodeProto& node, int opset) {
    if (opset > kNewestOpset || !IsOfDefaultDomain(node, functions)) return;
    const KnownOp* op = FindKnownOp(node.op_type(), opset);
    if (op == nullptr) {
      faults.emplace(
          absl::StrCat("opset ", opset, " has no op ", node.op_type()),
          PlaceOfNode(node));
      return;
    }
    for (const onnx::AttributeProto& attribute : node.attribute()) {
      if (!AllowsAttribute(*op, attribute.name()))
        faults.emplace(absl::StrCat(op->name, " has no attribute ",
                                    attribute.name(), " in opset ", opset),
                       PlaceOfNode(node));
    }
  });
  return faults;
}

}  // namespace misfold
