#include "findings/case_file.h"

#include <map>
#include <set>

#include "absl/strings/match.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "hlo/pasted.h"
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

// Some exporters list every weight as an input. Feeding only the smallest keeps
// such a model as cheap to check as any other.
std::vector<OnnxInput> WithSmallDefaults(std::vector<OnnxInput> inputs) {
  int64_t elements_left = 1 << 14;
  std::multimap<int64_t, std::string> by_size;
  for (const OnnxInput& input : inputs) {
    if (input.default_shape)
      by_size.emplace(input.default_shape->element_count(), input.name);
  }
  std::set<std::string> fed;
  for (const auto& [size, name] : by_size) {
    if ((elements_left -= size) >= 0) fed.insert(name);
  }
  std::erase_if(inputs, [&](const OnnxInput& input) {
    return input.default_shape && !fed.contains(input.name);
  });
  return inputs;
}

absl::Status ReadModelCase(const Path& path, std::string bytes,
                           const CaseReading& reading, CaseFile& read) {
  MISFOLD_ASSIGN_OR_RETURN(const OnnxModel model,
                           OnnxModel::OfFile(path, std::exchange(bytes, {})));
  const absl::StatusOr<std::vector<OnnxInput>> inputs = model.AllInputs();
  MISFOLD_RETURN_IF_ERROR(At(NameOf(path), inputs.status()));
  MISFOLD_ASSIGN_OR_RETURN(const GivenInputs given, GivenFor(read, reading));
  MISFOLD_ASSIGN_OR_RETURN(const std::vector<OnnxInput> fed,
                           given.empty() && reading.feeds_defaults
                               ? WithSmallDefaults(*inputs)
                               : given.Fed(*inputs));
  MISFOLD_ASSIGN_OR_RETURN(
      std::vector<Node> parameters,
      given.ParametersOf(fed, reading.sizes, reading.open_size));
  if (!given.empty()) {
    read.inputs.emplace();
    for (const Node& parameter : parameters)
      read.inputs->push_back(parameter.literal);
  }
  absl::StatusOr<Graph> graph = GraphOfModel(model, std::move(parameters));
  MISFOLD_RETURN_IF_ERROR(At(NameOf(path), graph.status()));
  read.graph = *std::move(graph);
  read.graph.original = std::make_shared<const Graph::Original>(
      Graph::Original{Fingerprint(read.graph), model.Serialize()});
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

absl::StatusOr<Graph> GraphOfText(const Path& path, absl::string_view bytes,
                                  const CaseReading& reading = {}) {
  const std::string name = NameOf(path);
  MISFOLD_ASSIGN_OR_RETURN(const std::string text,
                           WithoutWrapping(Source(name, bytes)));
  return reading.read_stablehlo && IsStableHlo(text)
             ? reading.read_stablehlo(text)
             : ParseHlo(text, name);
}

absl::Status ReadTextCase(const Path& path, absl::string_view bytes,
                          const CaseReading& reading, CaseFile& read) {
  MISFOLD_ASSIGN_OR_RETURN(read.graph, GraphOfText(path, bytes, reading));
  read.options = OptionsInComment(Source("", bytes).text());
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
  MISFOLD_ASSIGN_OR_RETURN(std::string bytes, ReadFile(graph_path));
  MISFOLD_RETURN_IF_ERROR(
      IsOnnxFile(graph_path, bytes)
          ? ReadModelCase(graph_path, std::move(bytes), reading, read)
          : ReadTextCase(graph_path, bytes, reading, read));
  MISFOLD_RETURN_IF_ERROR(
      read.json.Get(read.json.root(), "target", read.target));
  MISFOLD_RETURN_IF_ERROR(
      read.json.Get(read.json.root(), "options", read.options));
  return read;
}

absl::StatusOr<Graph> ReadRewrittenGraph(const Path& path,
                                         const Graph& original) {
  MISFOLD_ASSIGN_OR_RETURN(std::string bytes, ReadFile(path));
  if (!IsOnnxFile(path, bytes)) return GraphOfText(path, bytes);
  MISFOLD_ASSIGN_OR_RETURN(const OnnxModel model,
                           OnnxModel::OfFile(path, std::exchange(bytes, {})));
  absl::StatusOr<Graph> graph = GraphOfRewrittenModel(model, {&original});
  MISFOLD_RETURN_IF_ERROR(At(NameOf(path), graph.status()));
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
    const bool is_graph =
        Extension(entry) == ".hlo" || Extension(entry) == ".onnx" ||
        (IsOnnxPath(entry) && !Exists(Path(entry).replace_extension(".onnx")));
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
