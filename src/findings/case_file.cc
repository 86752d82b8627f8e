#include "findings/case_file.h"

#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "hlo/printer.h"
#include "hlo/reader.h"
#include "onnx/reader.h"
#include "onnx/writer.h"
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

absl::Status ReadModelCase(const Path& path, const CaseReading& reading,
                           CaseFile& read, GivenInputs& given) {
  MISFOLD_ASSIGN_OR_RETURN(const OnnxModel model, OnnxModel::Read(path));
  const absl::StatusOr<std::vector<OnnxInput>> inputs = model.Inputs();
  MISFOLD_RETURN_IF_ERROR(At(path.string(), inputs.status()));
  MISFOLD_ASSIGN_OR_RETURN(given, GivenFor(read, reading));
  MISFOLD_ASSIGN_OR_RETURN(
      std::vector<Node> parameters,
      given.ParametersOf(*inputs, reading.sizes, reading.open_size));
  absl::StatusOr<Graph> graph = GraphOfModel(model, std::move(parameters));
  MISFOLD_RETURN_IF_ERROR(At(path.string(), graph.status()));
  read.graph = *std::move(graph);
  read.graph.original = std::make_shared<const Graph::Original>(
      Graph::Original{Fingerprint(read.graph), model.Serialize()});
  return absl::OkStatus();
}

absl::Status ReadTextCase(const Path& path, const CaseReading& reading,
                          CaseFile& read, GivenInputs& given) {
  MISFOLD_ASSIGN_OR_RETURN(const std::string text, ReadFile(path));
  MISFOLD_ASSIGN_OR_RETURN(read.graph,
                           reading.read_stablehlo && IsStableHlo(text)
                               ? reading.read_stablehlo(text)
                               : ParseHlo(text, path.string()));
  read.options = OptionsInComment(text);
  MISFOLD_ASSIGN_OR_RETURN(given, GivenFor(read, reading));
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

}  // namespace

absl::StatusOr<CaseFile> ReadCase(const Path& path,
                                  const CaseReading& reading) {
  const Path graph_path = IsFolder(path) ? GraphPath(path) : path;
  CaseFile read;
  // Given as --inputs, the file beside the graph may be just a list.
  if (const Path beside = Path(graph_path).replace_extension(".json");
      Exists(beside)) {
    MISFOLD_ASSIGN_OR_RETURN(
        read.json,
        JsonFile::Read(beside, /*must_be_object=*/reading.inputs.empty()));
  }
  GivenInputs given;
  MISFOLD_RETURN_IF_ERROR(
      (IsOnnxPath(graph_path) ? ReadModelCase : ReadTextCase)(
          graph_path, reading, read, given));
  MISFOLD_ASSIGN_OR_RETURN(
      read.inputs, given.For(InputShapes(read.graph), InputNames(read.graph)));
  MISFOLD_RETURN_IF_ERROR(
      read.json.Get(read.json.root(), "target", read.target));
  MISFOLD_RETURN_IF_ERROR(
      read.json.Get(read.json.root(), "options", read.options));
  return read;
}

absl::StatusOr<Graph> ReadRewrittenGraph(const Path& path,
                                         const Graph& original) {
  if (!IsOnnxPath(path)) return ReadHloFile(path);
  MISFOLD_ASSIGN_OR_RETURN(const OnnxModel model, OnnxModel::Read(path));
  absl::StatusOr<Graph> graph = GraphOfRewrittenModel(model, {&original});
  MISFOLD_RETURN_IF_ERROR(At(path.string(), graph.status()));
  return graph;
}

Path GraphPath(const Path& folder, const std::string& stem) {
  for (const char* extension : {".onnx", ".onnxtxt"}) {
    if (Exists(folder / (stem + extension))) return folder / (stem + extension);
  }
  return folder / (stem + ".hlo");
}

absl::Status WriteGraph(const Path& folder, const std::string& stem,
                        const Graph& graph, bool durable) {
  if (graph.opset == 0)
    return WriteFile(folder / (stem + ".hlo"), PrintHlo(graph), durable);
  MISFOLD_ASSIGN_OR_RETURN(const std::string bytes, WriteOnnx(graph));
  return WriteFile(folder / (stem + ".onnx"), bytes, durable);
}

absl::StatusOr<std::vector<Path>> ListCases(const Path& folder) {
  MISFOLD_REQUIRE(IsFolder(folder), "there is no folder ", folder.string());
  if (Exists(GraphPath(folder))) return std::vector<Path>{folder};
  std::vector<Path> cases;
  for (const Path& entry : ListFolder(
           IsFolder(folder / "findings") ? folder / "findings" : folder)) {
    // A model that is there in both forms counts once.
    const bool is_graph =
        Extension(entry) == ".hlo" || Extension(entry) == ".onnx" ||
        (IsOnnxPath(entry) && !Exists(Path(entry).replace_extension(".onnx")));
    if (is_graph || Exists(GraphPath(entry)) || Exists(entry / "case.json"))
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
