#include "dialects/onnx/missing.h"

#include "absl/strings/str_join.h"
#include "dialects/onnx/attributes.h"
#include "dialects/onnx/dialect.h"
#include "dialects/onnx/folded_ops.h"
#include "dialects/onnx/ops/schema.h"
#include "dialects/onnx/opsets.h"
#include "dialects/onnx/scope.h"
#include "dialects/onnx/tensor_proto.h"

namespace misfold {
namespace {

class Inventory {
 public:
  explicit Inventory(const OnnxFunctions& functions) : functions_(functions) {}

  void Visit(const onnx::GraphProto& graph, int opset) {
    for (const onnx::TensorProto& tensor : graph.initializer()) {
      const absl::Status type = TypeFromOnnx(tensor.data_type()).status();
      if (!type.ok()) unreadable_[tensor.name()] = type;
    }
    Visit(graph.node(), opset);
  }

  // Functions are visited here, so that a long chain of calls is no recursion.
  absl::Status Finish() && {
    while (!waiting_.empty()) {
      const auto [function, opset] = waiting_.back();
      waiting_.pop_back();
      Visit(function->node(), StandardOpset(function->opset_import(), opset));
    }
    if (lines_.empty()) return absl::OkStatus();
    if (lines_.size() == 1) return Unsupported(lines_[0]);
    return Unsupported("it has ", lines_.size(),
                       " things that misfold lacks:\n  ",
                       absl::StrJoin(lines_, "\n  "));
  }

 private:
  void Note(const std::string& topic, const std::string& place,
            const absl::Status& status) {
    if (absl::IsUnimplemented(status) &&
        noted_.insert(absl::StrCat(topic, ":", status.message())).second)
      lines_.push_back(absl::StrCat(place, ": ", status.message()));
  }

  void Visit(const ProtoNodes& nodes, int opset) {
    for (const onnx::NodeProto& node : nodes) {
      const std::string name = FullOpName(node);
      if (const onnx::FunctionProto* function = functions_.Local(node)) {
        if (called_.insert(function).second)
          waiting_.emplace_back(function, opset);
      } else if (const absl::Status op = CheckOp(node, opset); !op.ok()) {
        Note(name, PlaceOfNode(node), op);
      }
      for (const std::string& input : node.input()) {
        if (const auto found = unreadable_.find(input);
            found != unreadable_.end())
          Note("", input, found->second);
      }
      for (const onnx::AttributeProto& attribute : node.attribute()) {
        if (attribute.has_g()) Visit(attribute.g(), opset);
        if (attribute.has_t())
          Note("", PlaceOfNode(node),
               TypeFromOnnx(attribute.t().data_type()).status());
      }
    }
  }

  static absl::Status CheckOp(const onnx::NodeProto& proto, int opset) {
    const std::string name = FullOpName(proto);
    if (FoldedOpNamed(name) != nullptr) return absl::OkStatus();
    const Op* op = OpInOpset(name, opset);
    if (op == nullptr && OnnxFunctions::IsStandard(proto))
      return absl::OkStatus();
    if (op == nullptr || !OnnxDialect().Has(*op))
      return Unsupported("misfold has no such op");
    if (opset < op->schema->since)
      return Unsupported("misfold reads it from opset ", op->schema->since,
                         " on; onnx.version_converter upgrades a model");
    Node node = {.op = op};
    const absl::Status attributes = ReadAttributes(proto, node);
    // In a function, an attribute may still wait for its value.
    return absl::IsUnimplemented(attributes) ? attributes : absl::OkStatus();
  }

  const OnnxFunctions& functions_;
  absl::flat_hash_set<const onnx::FunctionProto*> called_;
  std::vector<std::pair<const onnx::FunctionProto*, int>> waiting_;
  // An initializer that misfold cannot hold does no harm until a node uses it.
  absl::flat_hash_map<absl::string_view, absl::Status> unreadable_;
  absl::flat_hash_set<std::string> noted_;
  std::vector<std::string> lines_;
};

}  // namespace

absl::Status CheckNothingIsMissing(const onnx::GraphProto& graph, int opset,
                                   const OnnxFunctions& functions) {
  Inventory inventory(functions);
  inventory.Visit(graph, opset);
  return std::move(inventory).Finish();
}

}  // namespace misfold
