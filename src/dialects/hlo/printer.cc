#include "dialects/hlo/printer.h"

#include "absl/container/flat_hash_set.h"
#include "dialects/hlo/attributes.h"
#include "dialects/hlo/placement.h"
#include "dialects/hlo/values.h"

namespace misfold {
namespace {

bool AllNamed(const Graph& graph) {
  return absl::c_none_of(graph.nodes,
                         [](const Node& node) { return node.name.empty(); });
}

bool IsLeftOut(const Graph& graph, const Spelling& spelling, const Node& node) {
  // XLA takes a list of branches only after an index, and names the two that a
  // predicate chooses between.
  if (node.op->name == "conditional")
    return spelling.alias !=
           (graph[node.operands[0]].shape.type == DType::kPred);
  if (spelling.alias) return true;
  if (!spelling.optional || spelling.syntax == Syntax::kBodies) return false;
  const Ints& values = node.attributes[spelling.field];
  const bool is_list =
      spelling.syntax == Syntax::kInts || spelling.syntax == Syntax::kReals ||
      spelling.syntax == Syntax::kWindow || spelling.syntax == Syntax::kGroups;
  return is_list ? values.empty()
                 : values[0] == NeutralEntry(node.op->fields[spelling.field]);
}

class ModulePrinter {
 public:
  std::string Print(const Graph& entry) && {
    text_.reserve(1024);
    text_ += "HloModule case";
    if (entry.opset > 0) absl::StrAppend(&text_, ", opset=", entry.opset);
    if (entry.devices > 1 || entry.circumstances != 0)
      text_ += PlacementText(entry);
    text_ += '\n';
    AppendBodies(entry);
    AppendComputation(entry, "ENTRY main");
    return std::move(text_);
  }

  std::vector<std::string> Instructions(const Graph& entry) && {
    AppendBodies(entry);
    const bool named = AllNamed(entry);
    std::vector<std::string> texts;
    for (const Node& node : entry.nodes) {
      text_.clear();
      AppendInstruction(entry, node, named);
      texts.push_back(text_);
    }
    return texts;
  }

 private:
  void AppendBodies(const Graph& graph) {
    for (const Node& node : graph.nodes) {
      for (const Body& body : node.bodies) {
        if (body_names_.contains(body.get())) continue;
        AppendBodies(*body);
        const std::string stem = body->name.empty() ? "body" : body->name;
        std::string name = stem;
        while (name == "main" || !taken_.insert(name).second)
          name = absl::StrCat(stem, "_", ++suffix_);
        AppendComputation(*body, name);
        body_names_[body.get()] = std::move(name);
      }
    }
  }

  void AppendComputation(const Graph& graph, absl::string_view heading) {
    const bool named = AllNamed(graph);
    absl::StrAppend(&text_, "\n", heading, " {\n");
    for (NodeId id = 0; id < graph.size(); ++id) {
      text_ += id == graph.root ? "  ROOT " : "  ";
      AppendName(graph, id, named);
      text_ += " = ";
      AppendInstruction(graph, graph[id], named);
      text_ += '\n';
    }
    text_ += "}\n";
  }

  void AppendName(const Graph& graph, NodeId id, bool named) {
    if (named) {
      text_ += graph[id].name;
    } else {
      absl::StrAppend(&text_, "v", id);
    }
  }

  void AppendInstruction(const Graph& graph, const Node& node, bool named) {
    node.shape.AppendTo(text_);
    absl::StrAppend(&text_, " ", node.op->name, "(");
    if (node.op->role == Role::kParameter)
      absl::StrAppend(&text_, node.attribute(0));
    if (node.op->role == Role::kConstant) AppendLiteral(node.literal, text_);
    for (size_t i = 0; i < node.operands.size(); ++i) {
      if (i > 0) text_ += ", ";
      AppendName(graph, node.operands[i], named);
    }
    text_ += ')';
    for (const Spelling& spelling : node.op->spelling) {
      if (!IsLeftOut(graph, spelling, node)) AppendSpelled(spelling, node);
    }
    if (node.sharding != nullptr || graph.devices > 1)
      text_ += ShardingAttribute(graph, node);
  }

  void AppendSpelled(const Spelling& spelling, const Node& node) {
    absl::StrAppend(&text_, ", ", spelling.key, "=");
    if (spelling.syntax == Syntax::kBody) {
      text_ += body_names_[node.bodies[spelling.field].get()];
    } else if (spelling.syntax == Syntax::kBodies) {
      for (const Body& body : node.bodies)
        absl::StrAppend(&text_, &body == node.bodies.data() ? "{" : ", ",
                        body_names_[body.get()]);
      text_ += '}';
    } else {
      AppendAttribute(spelling, node, text_);
    }
  }

  std::string text_;
  absl::flat_hash_map<const Graph*, std::string> body_names_;
  absl::flat_hash_set<std::string> taken_;
  int suffix_ = 1;
};

}  // namespace

std::string PrintHlo(const Graph& graph) {
  return ModulePrinter().Print(graph);
}

std::vector<std::string> InstructionTexts(const Graph& graph) {
  return ModulePrinter().Instructions(graph);
}

}  // namespace misfold
