#include "dialects/hlo/dialect.h"

#include "dialects/hlo/pasted.h"
#include "dialects/hlo/printer.h"
#include "dialects/hlo/reader.h"
#include "dialects/list.h"

namespace misfold {
namespace {

absl::StatusOr<Graph> GraphOfUsersText(const GraphBytes& file) {
  MISFOLD_ASSIGN_OR_RETURN(const std::string text,
                           WithoutWrapping(Source(file.name, file.bytes)));
  if (file.translate && IsStableHlo(text)) {
    absl::StatusOr<Graph> graph = file.translate(text);
    if (!absl::IsUnimplemented(graph.status())) return graph;
  }
  return ParseHlo(text, file.name);
}

// NOLINTNEXTLINE(performance-unnecessary-value-param): Dialect::read's
// signature
absl::StatusOr<Model> ReadHlo(GraphBytes file) {
  Model model;
  MISFOLD_ASSIGN_OR_RETURN(model.graph, file.path.empty()
                                            ? ParseHlo(file.bytes, file.name)
                                            : GraphOfUsersText(file));
  return model;
}

}  // namespace

const Dialect& HloDialect() {
  static const Dialect* const dialect = new Dialect{
      .name = "hlo",
      .title = "HLO",
      .one_graph = "HLO",
      .extensions = {".hlo"},
      .field = "graph",
      .ops = Ops,
      .has_core_ops = true,
      .search = kCoreProfile,
      .read = ReadHlo,
      .write = [](const Graph& graph) -> absl::StatusOr<std::string> {
        return PrintHlo(graph);
      }};
  return *dialect;
}

}  // namespace misfold
