#include "dialects/mlir/tosa/dialect.h"

#include "dialects/list.h"
#include "dialects/mlir/reader.h"
#include "dialects/mlir/tosa/definition.h"
#include "dialects/mlir/tosa/text.h"

namespace misfold {
namespace {

absl::StatusOr<Model> ReadTosa(GraphBytes file) {
  MISFOLD_ASSIGN_OR_RETURN(
      const mlir::Module module,
      mlir::ReadModule(std::move(file.bytes), std::move(file.name)));
  Model model;
  MISFOLD_ASSIGN_OR_RETURN(model.graph, tosa::GraphOf(module));
  return model;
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
                  .write = tosa::TextOf,
                  .recognizes =
                      [](const GraphBytes& file) {
                        return mlir::HasOpsOf(tosa::kDialectName, file.bytes);
                      },
                  .answers_with_whole_models = true};
  return *dialect;
}

}  // namespace misfold
