// Moves that remove nodes from a model, and leave its open sizes open.

#include <set>

#include "absl/algorithm/container.h"
#include "dialects/onnx/file/moves.h"
#include "dialects/onnx/file/value_table.h"
#include "dialects/onnx/traversal.h"

namespace misfold::onnx_file {
namespace {

using ValueNames = std::set<std::string, std::less<>>;

bool MakesAnyOf(const onnx::NodeProto& node, const ValueNames& names) {
  return absl::c_any_of(node.output(), [&](const std::string& name) {
    return !name.empty() && names.contains(name);
  });
}

void AddUsedNames(const onnx::NodeProto& node, ValueNames& names) {
  for (absl::string_view name : NamesUsedBy(node))
    names.insert(std::string(name));
}

// Removes all that the outputs do not need.
void Prune(Draft& draft) {
  onnx::GraphProto& graph = draft.graph();
  ValueNames needed;
  for (const auto& output : graph.output()) needed.insert(output.name());
  const std::vector<const onnx::NodeProto*> order = InOrderOfUse(graph.node());
  for (auto node = order.rbegin(); node != order.rend(); ++node) {
    if (MakesAnyOf(**node, needed)) AddUsedNames(**node, needed);
  }
  EraseIf(*graph.mutable_node(), [&](const onnx::NodeProto& node) {
    return !MakesAnyOf(node, needed);
  });
  const auto is_unneeded = [&](const auto& named) {
    return !needed.contains(named.name());
  };
  EraseIf(*graph.mutable_input(), is_unneeded);
  EraseIf(*graph.mutable_initializer(), is_unneeded);
  for (const auto* infos : {&graph.input(), &graph.output()}) {
    for (const auto& info : *infos) needed.erase(info.name());
  }
  EraseIf(*graph.mutable_value_info(), is_unneeded);
}

bool OfferPruned(Draft draft, OfferFile offer) {
  Prune(draft);
  return OfferDraft(draft, offer);
}

class ModelCutter {
 public:
  explicit ModelCutter(const Graph& graph)
      : draft_(Draft::Of(graph)), value_table_(EvaluateValues(draft_)) {
    for (const auto& input : draft_.inputs) data_.insert(input.first);
    for (const auto& output : draft_.graph().output())
      outputs_.insert(output.name());
    for (const onnx::NodeProto* node : InOrderOfUse(draft_.graph().node())) {
      if (node->op_type() == "Shape" || node->op_type() == "Size" ||
          absl::c_none_of(NamesUsedBy(*node), [&](absl::string_view name) {
            return data_.contains(std::string(name));
          }))
        continue;
      operations_.push_back(node);
      for (const std::string& name : node->output()) {
        if (!name.empty()) data_.insert(name);
      }
    }
  }

  // The nodes that depend on the numbers of an input. The others compute
  // weights and shapes, and stay with whatever uses them.
  size_t operation_count() const { return operations_.size(); }

  // Keeps the operations in [start, end), or all the others. What they read
  // from the rest becomes inputs, and what the rest read becomes outputs.
  bool OfferRun(size_t start, size_t end, bool keeps, OfferFile offer) const {
    ValueNames cut;
    ValueNames wanted = outputs_;
    for (size_t i = 0; i < operations_.size(); ++i) {
      if ((i >= start && i < end) == keeps) continue;
      cut.insert(operations_[i]->output().begin(),
                 operations_[i]->output().end());
      AddUsedNames(*operations_[i], wanted);
    }
    Draft draft = draft_;
    onnx::GraphProto& graph = draft.graph();
    EraseIf(*graph.mutable_node(),
            [&](const onnx::NodeProto& node) { return MakesAnyOf(node, cut); });
    EraseIf(*graph.mutable_output(),
            [&](const auto& output) { return cut.contains(output.name()); });
    for (const auto& [name, declared_value] : value_table_) {
      if (cut.contains(name)) {
        *graph.add_input() = declared_value.declaration;
        draft.inputs[name] = declared_value.value;
      } else if (wanted.contains(name) && data_.contains(name) &&
                 !outputs_.contains(name) && !draft.inputs.contains(name)) {
        *graph.add_output() = declared_value.declaration;
      }
    }
    return OfferPruned(std::move(draft), offer);
  }

  bool OfferEachAsOutput(OfferFile offer) const {
    const auto& outputs = draft_.model.graph().output();
    for (const onnx::NodeProto& node : draft_.model.graph().node()) {
      const onnx::ValueInfoProto* declared = nullptr;
      if (const DeclaredValue* result = ResultOf(node))
        declared = &result->declaration;
      for (const onnx::ValueInfoProto& output : outputs) {
        if (absl::c_linear_search(node.output(), output.name()))
          declared = &output;
      }
      if (declared == nullptr) continue;
      Draft draft = draft_;
      draft.graph().clear_output();
      *draft.graph().add_output() = *declared;
      if (OfferPruned(std::move(draft), offer)) return true;
    }
    return false;
  }

  // Puts an operand of the same shape in a node's place, or else its value if
  // that depends on no input's numbers.
  bool OfferEachSkipped(OfferFile offer) const {
    const ProtoNodes& nodes = draft_.model.graph().node();
    for (int i = nodes.size() - 1; i >= 0; --i) {
      const DeclaredValue* result = ResultOf(nodes[i]);
      if (result == nullptr || MakesAnyOf(nodes[i], outputs_)) continue;
      const std::string& name = nodes[i].output(0);
      for (const std::string& operand : nodes[i].input()) {
        const auto known = value_table_.find(operand);
        if (known == value_table_.end() ||
            known->second.value.shape() != result->value.shape())
          continue;
        Draft draft = draft_;
        ForEach<onnx::NodeProto>(draft.graph(), [&](onnx::NodeProto& user) {
          absl::c_replace(*user.mutable_input(), name, operand);
        });
        if (OfferPruned(std::move(draft), offer)) return true;
      }
      // Before IR version 4, an initializer must be an input too.
      if (data_.contains(name) ||
          draft_.model.ir_version() < onnx::IR_VERSION_2019_1_22)
        continue;
      Draft draft = draft_;
      draft.graph().mutable_node()->DeleteSubrange(i, 1);
      onnx::TensorProto& constant = *draft.graph().add_initializer();
      constant.set_name(name);
      SetNumbers(result->value, constant);
      if (OfferPruned(std::move(draft), offer)) return true;
    }
    return false;
  }

 private:
  const DeclaredValue* ResultOf(const onnx::NodeProto& node) const {
    const auto known = node.output().empty()
                           ? value_table_.end()
                           : value_table_.find(node.output(0));
    return known == value_table_.end() ? nullptr : &known->second;
  }

  Draft draft_;
  ValueTable value_table_;
  ValueNames outputs_;
  // The fed inputs, and the results of operations.
  ValueNames data_;
  std::vector<const onnx::NodeProto*> operations_;
};

}  // namespace

bool KeepFewerNodes(const Graph& graph, OfferFile offer) {
  if (OfferPruned(Draft::Of(graph), offer)) return true;
  const ModelCutter cutter(graph);
  const size_t count = cutter.operation_count();
  for (size_t length = count; length > 1;) {
    length = (length + 1) / 2;
    for (const bool keeps : {true, false}) {
      // Kept runs overlap, so that two neighbours are always together in one.
      const size_t step = keeps ? std::max<size_t>(length / 2, 1) : length;
      for (size_t start = 0; start < count; start += step) {
        if (cutter.OfferRun(start, start + length, keeps, offer)) return true;
      }
    }
  }
  return false;
}

bool KeepOneOutput(const Graph& graph, OfferFile offer) {
  return ModelCutter(graph).OfferEachAsOutput(offer);
}

bool SkipNodes(const Graph& graph, OfferFile offer) {
  return ModelCutter(graph).OfferEachSkipped(offer);
}

}  // namespace misfold::onnx_file
