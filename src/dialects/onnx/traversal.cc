#include "dialects/onnx/traversal.h"

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "dialects/onnx/functions.h"

namespace misfold {
namespace {

void VisitNodes(const ProtoNodes& nodes, int opset,
                absl::FunctionRef<void(const onnx::NodeProto&, int)> visit) {
  for (const onnx::NodeProto& node : nodes) {
    visit(node, opset);
    for (const onnx::AttributeProto& attribute : node.attribute()) {
      if (attribute.has_g()) VisitNodes(attribute.g().node(), opset, visit);
    }
  }
}

}  // namespace

std::vector<absl::string_view> NamesUsedBy(const onnx::NodeProto& node) {
  std::vector<absl::string_view> names(node.input().begin(),
                                       node.input().end());
  for (const onnx::AttributeProto& attribute : node.attribute()) {
    if (!attribute.has_g()) continue;
    const onnx::GraphProto& graph = attribute.g();
    absl::flat_hash_set<absl::string_view> own;
    for (const auto& input : graph.input()) own.insert(input.name());
    for (const auto& tensor : graph.initializer()) own.insert(tensor.name());
    for (const onnx::NodeProto& inner : graph.node())
      own.insert(inner.output().begin(), inner.output().end());
    const auto use = [&](absl::string_view name) {
      if (own.insert(name).second) names.push_back(name);
    };
    for (const onnx::NodeProto& inner : graph.node()) {
      for (absl::string_view name : NamesUsedBy(inner)) use(name);
    }
    for (const auto& output : graph.output()) use(output.name());
  }
  return names;
}

void ForEachNode(
    const onnx::ModelProto& model,
    absl::FunctionRef<void(const onnx::NodeProto&, int opset)> visit) {
  const int opset = StandardOpset(model.opset_import(), 0);
  VisitNodes(model.graph().node(), opset, visit);
  for (const onnx::FunctionProto& function : model.functions())
    VisitNodes(function.node(), StandardOpset(function.opset_import(), opset),
               visit);
}

void ForEachGraph(const onnx::ModelProto& model,
                  absl::FunctionRef<void(const onnx::GraphProto&)> visit) {
  visit(model.graph());
  ForEachNode(model, [&](const onnx::NodeProto& node, int /*opset*/) {
    for (const onnx::AttributeProto& attribute : node.attribute()) {
      if (attribute.has_g()) visit(attribute.g());
    }
  });
}

std::vector<const onnx::NodeProto*> InOrderOfUse(const ProtoNodes& nodes) {
  absl::flat_hash_map<absl::string_view, int> producers;
  for (int i = 0; i < nodes.size(); ++i) {
    for (const std::string& name : nodes[i].output()) {
      if (!name.empty()) producers.emplace(name, i);
    }
  }
  std::vector<const onnx::NodeProto*> order;
  std::vector<bool> is_started(nodes.size());
  // The nodes that wait, and the names that each has yet to look up.
  std::vector<std::pair<int, std::vector<absl::string_view>>> waiting;
  const auto start = [&](int i) {
    if (!is_started[i]) waiting.emplace_back(i, NamesUsedBy(nodes[i]));
    is_started[i] = true;
  };
  for (int i = 0; i < nodes.size(); ++i) {
    for (start(i); !waiting.empty();) {
      auto& [node, names] = waiting.back();
      if (names.empty()) {
        order.push_back(&nodes[node]);
        waiting.pop_back();
        continue;
      }
      const auto producer = producers.find(names.back());
      names.pop_back();
      if (producer != producers.end()) start(producer->second);
    }
  }
  return order;
}

}  // namespace misfold
