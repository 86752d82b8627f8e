#include "dialects/mlir/model.h"

#include <map>

#include "absl/strings/match.h"
#include "dialects/mlir/directives.h"
#include "dialects/mlir/reader.h"
#include "dialects/mlir/writer.h"
#include "dialects/properties.h"
#include "support/status.h"

namespace misfold::mlir {
namespace {

// They say nothing if the graph is sent at all, and few tools have the dialect.
void RemoveShardings(std::vector<Attribute>& attributes) {
  std::erase_if(attributes, [](const Attribute& attribute) {
    return attribute.name == "sdy.sharding";
  });
  for (Attribute& attribute : attributes) RemoveShardings(attribute.items);
}

// The entry function and its callees as a target can be sent them, or nothing.
// A sharded one also needs its meshes, and the module's attributes.
std::string TextForTarget(const Module& module, bool is_sharded) {
  absl::StatusOr<std::vector<Operation>> functions =
      FunctionsAround(module, module.entry);
  if (!functions.ok()) return "";
  const auto is_tuple = [](const Value& value) {
    return value.type.kind == Type::Kind::kTuple;
  };
  const Region& body = functions->front().regions[0];
  if (absl::c_any_of(body.arguments, is_tuple) ||
      absl::c_any_of(body.operations.back().operands, is_tuple))
    return "";
  // A pass would remove a private one.
  for (auto* list :
       {&functions->front().properties, &functions->front().attributes})
    std::erase_if(*list, [](const Attribute& attribute) {
      return attribute.name == "sym_visibility" && attribute.text != "public";
    });
  if (is_sharded) {
    for (const Operation& operation : module.operations) {
      if (operation.name == "sdy.mesh") functions->push_back(operation);
    }
    return ModuleText(*functions, module.attributes);
  }
  for (Operation& function : *functions) RemoveShardings(function.properties);
  const std::string text = ModuleText(*functions);
  return absl::StrContains(text, "#sdy.") ? "" : text;
}

// `keeps_text` is false for what a target sent.
absl::StatusOr<Graph> ReadEntry(const Module& module,
                                const ModelReading& reading, bool keeps_text) {
  MISFOLD_ASSIGN_OR_RETURN(Graph graph, reading.graph_of(module));
  MISFOLD_ASSIGN_OR_RETURN(Leftovers leftovers,
                           LeftoversOf(module, reading.reads_placement));
  const bool is_sharded = graph.devices > 1;
  if (is_sharded || (keeps_text && (reading.always_keeps_text ||
                                    !leftovers.directives.empty())))
    KeepFileText(leftovers.has_hint_on_module && !is_sharded
                     ? ""
                     : TextForTarget(module, is_sharded),
                 std::move(leftovers.directives), graph);
  return graph;
}

class FunctionCollector {
 public:
  explicit FunctionCollector(const ModelReading& reading) : reading_(reading) {}

  void AddPart(std::string text, const std::string& file, size_t number) {
    absl::StatusOr<Module> module = reading_.parse(std::move(text), file);
    if (module.ok()) return AddModule(*module);
    functions_.push_back({absl::StrCat("part ", number), module.status()});
  }

  absl::StatusOr<Model> Finish(const std::string& file) && {
    MISFOLD_REQUIRE(!functions_.empty(), file,
                    ": there is no public func.func");
    absl::c_stable_partition(functions_, [](const PublicFunction& function) {
      return function.name == "@main";
    });
    const auto readable = absl::c_find_if(
        functions_,
        [](const PublicFunction& function) { return function.graph.ok(); });
    if (readable == functions_.end()) return functions_[0].graph.status();
    if (functions_.size() == 1)
      return Model{.graph = *std::move(readable->graph)};
    return Model{.graph = *readable->graph, .functions = std::move(functions_)};
  }

 private:
  void AddModule(Module& module) {
    for (const Operation* function : module.PublicFunctions()) {
      module.entry = std::string(SymbolOf(*function));
      std::string name = "@" + module.entry;
      if (const int count = ++counts_[name]; count > 1)
        absl::StrAppend(&name, " (", count, ")");
      absl::StatusOr<Graph> graph =
          ReadEntry(module, reading_, /*keeps_text=*/true);
      if (graph.ok()) graph->name = name;
      functions_.push_back({std::move(name), std::move(graph)});
    }
    std::vector<Operation> operations = std::move(module.operations);
    const std::vector<Attribute> outer = module.attributes;
    for (Operation& inner : operations) {
      if (inner.name != "builtin.module" || inner.regions.size() != 1) continue;
      module.operations = std::move(inner.regions[0].operations);
      module.attributes = outer;
      absl::c_move(inner.attributes, std::back_inserter(module.attributes));
      AddModule(module);
    }
  }

  const ModelReading& reading_;
  std::vector<PublicFunction> functions_;
  std::map<std::string, int> counts_;
};

}  // namespace

std::vector<absl::string_view> PartsOfFile(absl::string_view text) {
  constexpr absl::string_view kMarker = "// -----";
  std::vector<absl::string_view> parts;
  size_t start = 0;
  for (size_t at = text.find(kMarker); at != absl::string_view::npos;
       at = text.find(kMarker, at + 1)) {
    const size_t before = text.substr(0, at).find_last_not_of(" \t");
    // To MLIR, a longer rule of dashes is a comment.
    if ((before != absl::string_view::npos && text[before] != '\n') ||
        text.substr(at + kMarker.size(), 1) == "-")
      continue;
    parts.push_back(text.substr(start, at - start));
    start = at;
  }
  parts.push_back(text.substr(start));
  return parts;
}

absl::StatusOr<Model> ModelOfFile(GraphBytes file,
                                  const ModelReading& reading) {
  if (file.path.empty()) {
    MISFOLD_ASSIGN_OR_RETURN(
        const Module module,
        reading.parse(std::move(file.bytes), std::move(file.name)));
    MISFOLD_ASSIGN_OR_RETURN(Graph graph,
                             ReadEntry(module, reading, /*keeps_text=*/false));
    return Model{.graph = std::move(graph)};
  }
  FunctionCollector collector(reading);
  const std::vector<absl::string_view> parts =
      IsBytecode(file.bytes) ? std::vector<absl::string_view>{file.bytes}
                             : PartsOfFile(file.bytes);
  // Blank lines in front give errors the line that they have in the file.
  std::string blank_lines;
  for (size_t i = 0; i < parts.size(); ++i) {
    collector.AddPart(absl::StrCat(blank_lines, parts[i]), file.name, i + 1);
    blank_lines.append(absl::c_count(parts[i], '\n'), '\n');
  }
  return std::move(collector).Finish(file.name);
}

}  // namespace misfold::mlir
