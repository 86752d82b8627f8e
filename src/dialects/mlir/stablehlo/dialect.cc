#include "dialects/mlir/stablehlo/dialect.h"

#include "dialects/hlo/pasted.h"
#include "dialects/hlo/reader.h"
#include "dialects/list.h"
#include "dialects/mlir/reader.h"
#include "dialects/mlir/stablehlo/reader.h"
#include "dialects/mlir/stablehlo/writer.h"
#include "dialects/mlir/writer.h"
#include "ir/builder.h"
#include "support/files.h"

namespace misfold {
namespace {

// Inputs are fed by position, and a fingerprint does not count unused ones.
bool UsesEveryInput(const Graph& graph) {
  const std::vector<bool> live = LiveNodes(graph);
  return absl::c_all_of(Parameters(graph), [&](NodeId id) {
    return live[id] && !graph[id].shape.is_tuple();
  });
}

// A target gets the user's own ops, and not those that they were read as.
void KeepOriginal(const mlir::Module& module, Graph& graph) {
  const mlir::Operation* main = module.FindFunction("main");
  const auto is_tuple = [](const mlir::Value& value) {
    return value.type.kind == mlir::Type::Kind::kTuple;
  };
  if (main == nullptr || !UsesEveryInput(graph) ||
      absl::c_any_of(main->regions[0].operations.back().operands, is_tuple))
    return;
  graph.original = std::make_shared<const Graph::Original>(
      Graph::Original{Fingerprint(graph), mlir::ModuleText(module.operations)});
}

absl::StatusOr<Model> ModelOfModule(const absl::StatusOr<mlir::Module>& module,
                                    bool is_users) {
  MISFOLD_RETURN_IF_ERROR(module.status());
  MISFOLD_ASSIGN_OR_RETURN(Graph graph, stablehlo::GraphOf(*module));
  graph.dialect = &StableHloDialect();
  if (is_users) KeepOriginal(*module, graph);
  return Model{.graph = std::move(graph)};
}

absl::StatusOr<Model> ReadStableHlo(GraphBytes file) {
  const bool is_users = !file.path.empty();
  if (absl::StatusOr<std::string> text =
          is_users ? WithoutWrapping(Source(file.name, file.bytes))
                   : absl::CancelledError();
      text.ok())
    file.bytes = *std::move(text);
  if (!file.translate)
    return ModelOfModule(
        mlir::ReadModule(std::move(file.bytes), std::move(file.name)),
        is_users);
  absl::StatusOr<Model> model =
      ModelOfModule(mlir::ParseGenericForm(file.bytes, file.name), is_users);
  if (model.ok()) return model;
  // The target may know the custom syntax, or ops that misfold lacks.
  absl::StatusOr<Graph> translated = file.translate(file.bytes);
  if (translated.ok()) return Model{.graph = *std::move(translated)};
  model = ModelOfModule(mlir::ReadModule(file.bytes, file.name), is_users);
  return absl::IsUnimplemented(model.status()) &&
                 !absl::IsUnimplemented(translated.status())
             ? translated.status()
             : model;
}

absl::StatusOr<std::string> WriteStableHlo(const Graph& graph) {
  if (graph.original != nullptr && graph.dialect == &StableHloDialect() &&
      graph.original->fingerprint == Fingerprint(graph) &&
      UsesEveryInput(graph))
    return graph.original->bytes;
  if (HasOnlyCoreOps(graph)) return stablehlo::ModuleOf(graph);
  MISFOLD_ASSIGN_OR_RETURN(const Graph lowered, LowerToCoreOps(Ops(), graph));
  return stablehlo::ModuleOf(lowered);
}

bool IsStableHloFile(const GraphBytes& file) {
  if (Extension(file.path) == ".mlir")
    return !mlir::HasOpsOf("tosa", file.bytes);
  return DialectOfPath(file.path) == nullptr && IsStableHlo(file.bytes) &&
         (mlir::HasOpsOf("stablehlo", file.bytes) ||
          mlir::HasOpsOf("chlo", file.bytes));
}

}  // namespace

const Dialect& StableHloDialect() {
  static const Dialect* const dialect =
      new Dialect{.name = "stablehlo",
                  .title = "StableHLO",
                  .one_graph = "StableHLO",
                  .extensions = {".mlir"},
                  .field = "graph",
                  .ops = Ops,
                  .has_core_ops = true,
                  .search = kCoreProfile,
                  .read = ReadStableHlo,
                  .write = WriteStableHlo,
                  .recognizes = IsStableHloFile,
                  .answers_with_whole_models = true};
  return *dialect;
}

}  // namespace misfold
