#include "dialects/mlir/tfl/dialect.h"

#include "dialects/list.h"
#include "dialects/mlir/model.h"
#include "dialects/mlir/reader.h"
#include "dialects/mlir/tfl/definition.h"
#include "dialects/mlir/tfl/flatbuffer.h"
#include "dialects/mlir/tfl/text.h"
#include "dialects/properties.h"
#include "support/files.h"

namespace misfold {
namespace {

absl::StatusOr<Model> ReadTflite(GraphBytes file) {
  MISFOLD_REQUIRE(tfl::IsFlatBuffer(file.bytes), file.name,
                  ": this is no LiteRT model");
  MISFOLD_ASSIGN_OR_RETURN(tfl::FlatModel flat,
                           tfl::ReadFlatBuffer(file.bytes, file.name));
  MISFOLD_ASSIGN_OR_RETURN(Graph graph, tfl::GraphOf(flat.module));
  if (file.path.empty()) return Model{.graph = std::move(graph)};
  for (NodeId id = 0; id < graph.size(); ++id)
    graph[id].name = absl::StrCat("v", id);
  const NodeIds outputs = Outputs(graph);
  for (size_t k = 0; k < std::min(outputs.size(), flat.output_names.size());
       ++k)
    graph[outputs[k]].name = flat.output_names[k];
  for (NodeId id : Parameters(graph))
    graph[id].name = flat.input_names[graph[id].attribute(0)];
  KeepFileText(std::move(file.bytes), {}, graph);
  auto original = std::make_shared<Graph::Original>(*graph.original);
  original->output_names = std::move(flat.output_names);
  graph.original = std::move(original);
  return Model{.graph = std::move(graph)};
}

absl::StatusOr<Model> ReadTfl(GraphBytes file) {
  if (tfl::IsFlatBuffer(file.bytes) || Extension(file.path) == ".tflite")
    return ReadTflite(std::move(file));
  return mlir::ModelOfFile(std::move(file), {.graph_of = tfl::GraphOf,
                                             .parse = mlir::ReadModule,
                                             .always_keeps_text = true});
}

absl::StatusOr<Graph> ReadRewrittenTfl(
    GraphBytes file, const std::vector<const Graph*>& relatives) {
  MISFOLD_ASSIGN_OR_RETURN(Model model, ReadTfl(std::move(file)));
  return tfl::WithFloatsAsIn(*relatives[0], *std::move(model.graph));
}

absl::StatusOr<std::string> WriteTfl(const Graph& graph) {
  const std::string* bytes =
      graph.dialect == &TflDialect() ? FileText(graph) : nullptr;
  return bytes != nullptr ? *bytes : tfl::TextOf(graph);
}

}  // namespace

void AddTflOps(std::vector<Op>& ops) {
  for (const tfl::Definition& definition : tfl::AllDefinitions())
    ops.push_back(tfl::MakeOp(definition));
}

const Dialect& TflDialect() {
  static const Dialect* const dialect =
      new Dialect{.name = tfl::kDialectName,
                  .title = "LiteRT",
                  .one_graph = "a LiteRT model",
                  .extensions = {".mlir", ".tflite"},
                  .ops = Ops,
                  .search = {.types = tfl::kAnyData,
                             .usual_types = tfl::kFloat,
                             .usual_type_percent = 70,
                             .image_percent = 20,
                             .has_fusions = true,
                             .pass_names_rule = true,
                             .identity = "tfl.cast.identity",
                             .placeholder = "tfl.neg",
                             .example = "tfl.pad",
                             .motif_percent = 35,
                             .reshape = "tfl.reshape"},
                  .read = ReadTfl,
                  .write = WriteTfl,
                  .recognizes =
                      [](const GraphBytes& file) {
                        return tfl::IsFlatBuffer(file.bytes) ||
                               mlir::HasOpsOf(tfl::kDialectName, file.bytes);
                      },
                  .read_rewritten = ReadRewrittenTfl,
                  .write_text = tfl::TextOf,
                  .answers_with_whole_models = true};
  return *dialect;
}

}  // namespace misfold
