#include "findings/case_file.h"

#include <map>
#include <set>

#include "absl/strings/match.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "dialects/list.h"
#include "support/status.h"
#include "targets/options.h"

namespace misfold {
namespace {

constexpr absl::string_view kOptionsComment = "// misfold options:";

absl::StatusOr<GivenInputs> GivenFor(const CaseFile& read,
                                     const CaseReading& reading) {
  return reading.inputs.empty() ? GivenInputs(read.json)
                                : GivenInputs::Read(reading.inputs);
}

// Some exporters list every weight as an input. Feeding only the smallest keeps
// such a model as cheap to check as any other.
std::vector<DeclaredInput> WithSmallDefaults(
    std::vector<DeclaredInput> inputs) {
  int64_t elements_left = 1 << 14;
  std::multimap<int64_t, std::string> by_size;
  for (const DeclaredInput& input : inputs) {
    if (input.default_shape)
      by_size.emplace(input.default_shape->element_count(), input.name);
  }
  std::set<std::string> fed;
  for (const auto& [size, name] : by_size) {
    if ((elements_left -= size) >= 0) fed.insert(name);
  }
  std::erase_if(inputs, [&](const DeclaredInput& input) {
    return input.default_shape && !fed.contains(input.name);
  });
  return inputs;
}

absl::Status BindModel(const Model& model, const CaseReading& reading,
                       CaseFile& read) {
  MISFOLD_ASSIGN_OR_RETURN(const GivenInputs given, GivenFor(read, reading));
  MISFOLD_ASSIGN_OR_RETURN(const std::vector<DeclaredInput> fed,
                           given.empty() && reading.feeds_defaults
                               ? WithSmallDefaults(model.inputs)
                               : given.Fed(model.inputs));
  MISFOLD_ASSIGN_OR_RETURN(
      std::vector<Node> parameters,
      given.ParametersOf(fed, reading.sizes, reading.open_size));
  if (!given.empty()) {
    read.inputs.emplace();
    for (const Node& parameter : parameters)
      read.inputs->push_back(parameter.literal);
  }
  MISFOLD_ASSIGN_OR_RETURN(read.graph, model.bind(std::move(parameters)));
  return absl::OkStatus();
}

// None where a parameter is a tuple.
std::vector<std::string> InputNames(const Graph& graph) {
  std::vector<std::string> names;
  for (NodeId id : Parameters(graph)) {
    if (graph[id].shape.is_tuple()) return {};
    names.push_back(graph[id].name);
  }
  return names;
}

absl::StatusOr<GraphBytes> ReadGraphBytes(const Path& path) {
  GraphBytes file = {.path = path, .name = NameOf(path)};
  MISFOLD_ASSIGN_OR_RETURN(file.bytes, ReadFile(path));
  return file;
}

absl::Status TakeGraph(Graph graph, const CaseReading& reading,
                       CaseFile& read) {
  read.graph = std::move(graph);
  MISFOLD_ASSIGN_OR_RETURN(const GivenInputs given, GivenFor(read, reading));
  MISFOLD_ASSIGN_OR_RETURN(
      read.inputs, given.For(InputShapes(read.graph), InputNames(read.graph)));
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<CaseFile> ReadCase(const Path& path,
                                  const CaseReading& reading) {
  const Path graph_path = IsFolder(path) ? GraphPath(path) : path;
  CaseFile read;
  // Given as --inputs, the file beside the graph may be just a list.
  if (const Path beside = Path(graph_path).replace_extension(".json");
      !IsStandardStream(path) && Exists(beside)) {
    MISFOLD_ASSIGN_OR_RETURN(
        read.json,
        JsonFile::Read(beside, /*must_be_object=*/reading.inputs.empty()));
  }
  MISFOLD_ASSIGN_OR_RETURN(GraphBytes file, ReadGraphBytes(graph_path));
  file.translate = reading.read_stablehlo;
  constexpr size_t kLongestComment = 1 << 16;
  read.options = OptionsInComment(
      Source("", file.bytes.substr(0, kLongestComment)).text());
  const Dialect& dialect = DialectOfFile(file);
  MISFOLD_ASSIGN_OR_RETURN(Model model, dialect.read(std::move(file)));
  MISFOLD_RETURN_IF_ERROR(
      model.graph ? TakeGraph(*std::move(model.graph), reading, read)
                  : BindModel(model, reading, read));
  MISFOLD_RETURN_IF_ERROR(
      read.json.Get(read.json.root(), "target", read.target));
  MISFOLD_RETURN_IF_ERROR(
      read.json.Get(read.json.root(), "options", read.options));
  return read;
}

absl::StatusOr<Graph> ReadRewrittenGraph(const Path& path,
                                         const Graph& original) {
  MISFOLD_ASSIGN_OR_RETURN(GraphBytes file, ReadGraphBytes(path));
  const Dialect& dialect = DialectOfFile(file);
  return ReadRewritten(dialect, std::move(file), {&original});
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
  Options options;
  if (!absl::ConsumePrefix(&hlo_text, kOptionsComment)) return options;
  for (absl::string_view setting :
       absl::StrSplit(hlo_text.substr(0, hlo_text.find_first_of("\r\n")), ' ',
                      absl::SkipEmpty())) {
    options.insert(std::pair<std::string, std::string>(
        absl::StrSplit(setting, absl::MaxSplits('=', 1))));
  }
  return options;
}

}  // namespace misfold
