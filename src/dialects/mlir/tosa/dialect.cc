#include "dialects/mlir/tosa/dialect.h"

#include "dialects/list.h"
#include "dialects/mlir/model.h"
#include "dialects/mlir/reader.h"
#include "dialects/mlir/tosa/definition.h"
#include "dialects/mlir/tosa/text.h"
#include "dialects/properties.h"

namespace misfold {
namespace {

// Its identifier follows the offset of the root table.
bool IsFlatBuffer(absl::string_view bytes) {
  return bytes.size() > 8 && bytes[3] == '\0' && bytes.substr(4, 4) == "TOSA";
}

absl::StatusOr<Model> ReadTosa(GraphBytes file) {
  if (IsFlatBuffer(file.bytes))
    return Unsupported(
        file.name,
        ": this is a TOSA FlatBuffer, and misfold reads TOSA from MLIR. "
        "Convert "
        "it with the pass tosa-deserialize of Arm's tosa_mlir_translator");
  return mlir::ModelOfFile(
      std::move(file), {.graph_of = tosa::GraphOf, .parse = mlir::ReadModule});
}

absl::StatusOr<std::string> WriteTosa(const Graph& graph) {
  const std::string* text =
      graph.dialect == &TosaDialect() ? FileText(graph) : nullptr;
  return text != nullptr ? *text : tosa::TextOf(graph);
}

}  // namespace

void AddTosaOps(std::vector<Op>& ops) {
  for (auto family : {tosa::ElementwiseOps, tosa::ConversionOps,
                      tosa::LayoutOps, tosa::ReductionOps, tosa::WindowOps}) {
    for (const tosa::Definition& definition : family())
      tosa::AddOp(definition, ops);
  }
}

const Dialect& TosaDialect() {
  static const Dialect* const dialect =
      new Dialect{.name = tosa::kDialectName,
                  .title = "TOSA",
                  .one_graph = "a TOSA function",
                  .extensions = {".mlir"},
                  .field = "graph",
                  .ops = Ops,
                  .search = {.types = tosa::kProfileTypes,
                             .usual_types = tosa::kInt8,
                             .usual_type_percent = 15,
                             .image_percent = 20,
                             .pass_names_rule = true,
                             .identity = "tosa.identity",
                             .placeholder = "tosa.identity",
                             .example = "tosa.pad",
                             .motif_percent = 35},
                  .read = ReadTosa,
                  .write = WriteTosa,
                  .recognizes =
                      [](const GraphBytes& file) {
                        return IsFlatBuffer(file.bytes) ||
                               mlir::HasOpsOf(tosa::kDialectName, file.bytes);
                      },
                  .answers_with_whole_models = true};
  return *dialect;
}

}  // namespace misfold
