#include "dialects/onnx/listing.h"

#include "absl/strings/escaping.h"
#include "dialects/hlo/attributes.h"
#include "dialects/hlo/printer.h"
#include "dialects/onnx/attributes.h"
#include "ops/kit/schema.h"

namespace misfold {
namespace {

// Returns the text of the node's attributes, and leaves them neutral.
std::string TakeAttributes(int operand_rank, Node& node) {
  std::string text;
  for (const Spelling& spelling : node.op->spelling) {
    const AttributeSchema& attribute =
        node.op->schema->attributes[spelling.field];
    if (attribute.type == kit::Type::kOwn) continue;
    Ints& values = node.attributes[spelling.field];
    if (const std::optional<Ints> stated =
            StatedValues(node, spelling.field, operand_rank)) {
      values = *stated;
      absl::StrAppend(&text, ", ", spelling.key, "=");
      if (attribute.type == kit::Type::kText ||
          attribute.type == kit::Type::kTexts) {
        const std::string letters(values.begin(), values.end());
        absl::StrAppend(&text, "\"", absl::CEscape(letters), "\"");
      } else {
        AppendAttribute(spelling, node, text);
      }
    }
    const bool is_list =
        spelling.syntax == Syntax::kInts || spelling.syntax == Syntax::kReals;
    values =
        is_list ? Ints() : Ints{NeutralEntry(node.op->fields[spelling.field])};
  }
  TrySetField(kAxesFromEnd, {0}, node);
  return text;
}

}  // namespace

std::vector<std::string> OnnxNodeTexts(const Graph& graph) {
  Graph bare = graph;
  std::vector<std::string> attributes(graph.size());
  for (NodeId id = 0; id < graph.size(); ++id) {
    const Node& node = graph[id];
    if (node.op->schema == nullptr || !node.bodies.empty()) continue;
    attributes[id] = TakeAttributes(OperandRank(graph, node), bare[id]);
  }
  std::vector<std::string> texts = InstructionTexts(bare);
  for (NodeId id = 0; id < graph.size(); ++id) texts[id] += attributes[id];
  return texts;
}

}  // namespace misfold
