#include "dialects/aten/dialect.h"

#include "absl/strings/match.h"
#include "dialects/aten/call_generation.h"
#include "dialects/aten/changes.h"
#include "dialects/aten/circumstances.h"
#include "dialects/aten/ops/families.h"
#include "dialects/aten/reader.h"
#include "dialects/aten/writer.h"
#include "dialects/list.h"
#include "support/files.h"

namespace misfold {
namespace {

// A file in misfold's own form is only read. Any other has to be run.
// NOLINTNEXTLINE(performance-unnecessary-value-param): as Dialect declares it.
absl::StatusOr<Model> ReadAtenFile(GraphBytes file) {
  if (Extension(file.path) != ".pt2") {
    absl::StatusOr<Graph> own =
        aten::ReadProgram(Source(file.name, file.bytes), nullptr);
    if (own.ok()) return Model{*std::move(own)};
    if (!absl::StrContains(file.bytes, "INPUTS"))
      return absl::IsUnimplemented(own.status())
                 ? own.status()
                 : absl::Status(own.status().code(),
                                absl::StrCat(own.status().message(),
                                             "\n  A program that PyTorch is to "
                                             "run must define f and INPUTS."));
  }
  absl::StatusOr<Graph> graph =
      file.load_program ? file.load_program() : Unsupported("");
  MISFOLD_REQUIRE(!absl::IsUnimplemented(graph.status()), file.name,
                  ": reading this program would run it. Only `check`, `reduce` "
                  "and `diff` do "
                  "that, if the file itself is named and the target is torch. "
                  "`misfold setup torch` installs it");
  MISFOLD_RETURN_IF_ERROR(graph.status());
  graph->original = std::make_shared<const Graph::Original>(Graph::Original{
      Fingerprint(*graph), std::filesystem::absolute(file.path)});
  return Model{*std::move(graph)};
}

absl::StatusOr<Graph> ReadRewrittenProgram(
    // NOLINTNEXTLINE(performance-unnecessary-value-param)
    GraphBytes file, const std::vector<const Graph*>& relatives) {
  return aten::ReadProgram(Source(file.name, file.bytes), relatives[0]);
}

std::vector<std::string> ListProgram(const Graph& graph) {
  absl::StatusOr<aten::Program> program =
      aten::ProgramOf(graph, /*with_weights=*/false);
  if (!program.ok()) return aten::NodeExpressions(graph);
  absl::c_move(program->function, std::back_inserter(program->caller));
  return std::move(program->caller);
}

}  // namespace

void AddAtenOps(std::vector<Op>& ops) {
  for (auto family :
       {aten::ArithmeticOps, aten::FunctionOps, aten::CreationOps,
        aten::ViewOps, aten::RearrangingOps, aten::IndexingOps,
        aten::ReductionOps, aten::ProductOps, aten::NormalizationOps,
        aten::WindowOps, aten::LossOps, aten::GradientOps}) {
    for (const aten::Definition& definition : family())
      ops.push_back(aten::MakeAtenOp(definition));
  }
}

const Dialect& AtenDialect() {
  static const Dialect* const dialect =
      new Dialect{.name = aten::kAtenName,
                  .title = "PyTorch",
                  .one_graph = "a PyTorch program",
                  .extensions = {".py", ".pt2"},
                  .ops = Ops,
                  .search = {.types = aten::kTorchTypes,
                             .usual_types = Only(DType::kF32),
                             .usual_type_percent = 45,
                             .index_type = DType::kS64,
                             .image_percent = 5,
                             .has_fusions = true,
                             .pass_names_rule = true,
                             .identity = "aten.clone",
                             .placeholder = "aten.abs",
                             .example = "aten.add",
                             .motif_percent = 70,
                             .add_changes = aten::AddChanges,
                             .tries_all_passes = true,
                             .fuses = aten::Fuses,
                             .vary_call = aten::VaryCall,
                             .add_gradients = aten::AddGradients},
                  .read = ReadAtenFile,
                  .write = aten::WriteProgram,
                  .read_rewritten = ReadRewrittenProgram,
                  .answers_with_whole_models = true,
                  .has_programs = true,
                  .listing = ListProgram,
                  .node_texts = aten::NodeExpressions,
                  .circumstances = aten::kCircumstances,
                  .output_title = aten::OutputTitle};
  return *dialect;
}

}  // namespace misfold
