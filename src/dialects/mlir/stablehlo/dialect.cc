#include "dialects/mlir/stablehlo/dialect.h"

#include "absl/strings/str_split.h"
#include "dialects/hlo/pasted.h"
#include "dialects/hlo/reader.h"
#include "dialects/list.h"
#include "dialects/mlir/dump.h"
#include "dialects/mlir/model.h"
#include "dialects/mlir/reader.h"
#include "dialects/mlir/stablehlo/reader.h"
#include "dialects/mlir/stablehlo/writer.h"
#include "dialects/properties.h"
#include "ir/builder.h"
#include "ops/common.h"
#include "ops/scatter.h"
#include "support/files.h"

namespace misfold {
namespace {

constexpr absl::string_view kStableHloName = "stablehlo";

absl::StatusOr<Graph> GraphOfEntry(const mlir::Module& module) {
  MISFOLD_ASSIGN_OR_RETURN(Graph graph, stablehlo::GraphOf(module));
  graph.dialect = &StableHloDialect();
  return graph;
}

// A target gets the user's own ops, and not those that they were read as.
absl::StatusOr<Model> ReadWith(decltype(mlir::ModelReading::parse) parse,
                               GraphBytes file) {
  return mlir::ModelOfFile(std::move(file), {.graph_of = GraphOfEntry,
                                             .parse = parse,
                                             .always_keeps_text = true,
                                             .reads_placement = true});
}

// A target translates only one. The text may be in any syntax.
bool MayHaveSeveralFunctions(absl::string_view text) {
  const auto count = [&](absl::string_view word) {
    const std::vector<absl::string_view> pieces = absl::StrSplit(text, word);
    return std::ssize(pieces) - 1;
  };
  return count("func.func") - count("func.func private") -
             count("sym_visibility = \"private\"") >
         1;
}

absl::StatusOr<Model> ReadStableHlo(GraphBytes file) {
  if (absl::StatusOr<std::string> text =
          !file.path.empty() ? WithoutWrapping(Source(file.name, file.bytes))
                             : absl::CancelledError();
      text.ok())
    file.bytes = *std::move(text);
  if (mlir::IsBytecode(file.bytes) && mlir::HasOpsOf("vhlo", file.bytes))
    return Unsupported(
        file.name,
        ": this is a portable artifact of StableHLO. Convert it with "
        "`stablehlo-translate --deserialize`");
  if (!file.translate || mlir::IsBytecode(file.bytes) ||
      MayHaveSeveralFunctions(file.bytes))
    return ReadWith(mlir::ReadModule, std::move(file));
  absl::StatusOr<Model> model = ReadWith(mlir::ParseGenericForm, file);
  if (model.ok() &&
      (model->graph->devices > 1 || HasDirective(*model->graph, kExecution) ||
       !HasDirective(*model->graph, kHint)))
    return model;
  // The target may know the custom syntax, or ops that misfold lacks. And its
  // translation keeps the hints.
  absl::StatusOr<Graph> translated = file.translate(file.bytes);
  if (translated.ok()) return Model{.graph = *std::move(translated)};
  model = ReadWith(mlir::ReadModule, std::move(file));
  return absl::IsUnimplemented(model.status()) &&
                 !absl::IsUnimplemented(translated.status())
             ? translated.status()
             : model;
}

absl::StatusOr<std::string> WriteStableHlo(const Graph& graph) {
  if (const std::string* text =
          graph.dialect == &StableHloDialect() ? FileText(graph) : nullptr)
    return *text;
  if (HasOnlyCoreOps(graph)) return stablehlo::ModuleOf(graph);
  MISFOLD_ASSIGN_OR_RETURN(const Graph lowered, LowerToCoreOps(Ops(), graph));
  return stablehlo::ModuleOf(lowered);
}

bool IsStableHloFile(const GraphBytes& file) {
  if (Extension(file.path) == ".mlir" || mlir::IsBytecode(file.bytes))
    return !mlir::HasOpsOf("tosa", file.bytes);
  return DialectOfPath(file.path) == nullptr && IsStableHlo(file.bytes) &&
         (mlir::HasOpsOf("stablehlo", file.bytes) ||
          mlir::HasOpsOf("chlo", file.bytes));
}

}  // namespace

void AddStableHloOps(std::vector<Op>& ops) {
  Op scatter = VariantOf(ops, "scatter", stablehlo::kScatterByElement);
  scatter.dialect = kStableHloName;
  scatter.evaluate = EvaluateScatterByElement;
  // The core op accepts this one's result, and also that of XLA's back ends.
  scatter.lower = [](const Node& node, const NodeIds& in, Builder& builder) {
    return builder.Add("scatter", in,
                       {.attributes = node.attributes, .bodies = node.bodies});
  };
  scatter.generate = nullptr;
  scatter.weight = 0;
  ops.push_back(std::move(scatter));
}

const Dialect& StableHloDialect() {
  static const Dialect* const dialect =
      new Dialect{.name = kStableHloName,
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
                  .answers_with_whole_models = true,
                  .read_dump = mlir::PassesOfDump,
                  .circumstances = kCoreCircumstances};
  return *dialect;
}

}  // namespace misfold
