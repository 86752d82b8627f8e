#include "cases/case_file.h"

#include "absl/strings/match.h"
#include "absl/strings/strip.h"
#include "dialects/list.h"
#include "support/status.h"
#include "targets/options.h"

namespace misfold {
namespace {

constexpr absl::string_view kOptionsComment = "// misfold options:";

}  // namespace

absl::StatusOr<GraphBytes> ReadGraphBytes(const GraphSource& source) {
  if (source.bytes) {
    // An empty path would mark it as a target's answer.
    const Path name = source.path.empty() ? "graph" : source.path;
    return GraphBytes{.path = name, .name = name, .bytes = *source.bytes};
  }
  const Path path =
      IsFolder(source.path) ? GraphPath(source.path) : source.path;
  GraphBytes file = {.path = path, .name = NameOf(path)};
  MISFOLD_ASSIGN_OR_RETURN(file.bytes, ReadFile(path));
  return file;
}

absl::StatusOr<Graph> ReadRewrittenGraph(const Path& path,
                                         const Graph& original) {
  MISFOLD_ASSIGN_OR_RETURN(GraphBytes file, ReadGraphBytes({path}));
  const Dialect& dialect = DialectOfFile(file);
  if (original.original == nullptr || Outputs(original).size() == 1)
    return ReadRewritten(dialect, std::move(file), {&original});
  // A finding names each value after its like in the case, so only the position
  // tells which output it is.
  Graph by_position = original;
  auto case_file = std::make_shared<Graph::Original>(*original.original);
  case_file->output_names.clear();
  by_position.original = std::move(case_file);
  return ReadRewritten(dialect, std::move(file), {&by_position});
}

Path GraphPath(const Path& folder, const std::string& stem) {
  for (const Dialect* dialect : Dialects()) {
    for (absl::string_view extension : dialect->extensions) {
      Path path = folder / absl::StrCat(stem, extension);
      if (Exists(path)) return path;
    }
  }
  return folder / absl::StrCat(stem, CoreDialect().extensions[0]);
}

absl::Status WriteGraph(const Path& folder, const std::string& stem,
                        const Graph& graph, bool durable) {
  const Dialect& dialect = DialectOf(graph);
  MISFOLD_ASSIGN_OR_RETURN(const std::string bytes, dialect.write(graph));
  return WriteFile(folder / absl::StrCat(stem, dialect.extensions[0]), bytes,
                   durable);
}

bool IsModelNamedPb(const Path& path) {
  const std::string name = path.filename();
  return Extension(path) == ".pb" && !absl::StartsWith(name, "input_") &&
         !absl::StartsWith(name, "output_");
}

absl::StatusOr<std::vector<Path>> ListCases(const Path& folder) {
  MISFOLD_REQUIRE(IsFolder(folder), "there is no folder ", folder.string());
  if (Exists(GraphPath(folder))) return std::vector<Path>{folder};
  std::vector<Path> cases;
  for (const Path& entry : ListFolder(
           IsFolder(folder / "findings") ? folder / "findings" : folder)) {
    // A model that is there in both forms counts once.
    const Dialect* dialect = DialectOfPath(entry);
    const bool is_graph =
        dialect != nullptr && (Extension(entry) == dialect->extensions[0] ||
                               !Exists(Path(entry).replace_extension(
                                   std::string(dialect->extensions[0]))));
    if (is_graph || IsModelNamedPb(entry) || Exists(GraphPath(entry)) ||
        Exists(entry / "case.json"))
      cases.push_back(entry);
  }
  return cases;
}

std::string OptionsComment(const Options& options) {
  return options.empty()
             ? ""
             : absl::StrCat(kOptionsComment, " ", OptionsText(options), "\n");
}

Options OptionsInComment(absl::string_view hlo_text) {
  if (!absl::ConsumePrefix(&hlo_text, kOptionsComment)) return {};
  return OptionsOfText(hlo_text.substr(0, hlo_text.find_first_of("\r\n")));
}

}  // namespace misfold
