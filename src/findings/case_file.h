// A case on disk: a graph, and NAME.json beside it.

#ifndef MISFOLD_FINDINGS_CASE_FILE_H_
#define MISFOLD_FINDINGS_CASE_FILE_H_

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "findings/given_inputs.h"
#include "findings/json_file.h"
#include "ir/graph.h"
#include "targets/target.h"

namespace misfold {

struct CaseFile {
  Graph graph;
  std::optional<Tensors> inputs;
  // Those that the case was found with, if it says.
  std::string target;
  Options options;
  JsonFile json;
};

struct CaseReading {
  // A file or folder to take the inputs from instead.
  Path inputs;
  DimensionSizes sizes;
  // For a dimension that nothing else gives a size.
  std::optional<int64_t> open_size;
  std::function<absl::StatusOr<Graph>(const std::string& text)> read_stablehlo;
  // Where no inputs are given, makes the smaller defaults of an ONNX model
  // parameters, so that other values are tried for them.
  bool feeds_defaults = false;
};

// `path` is a graph, "-" for standard input, or a finding's folder.
absl::StatusOr<CaseFile> ReadCase(const Path& path,
                                  const CaseReading& reading = {});

// A graph that was made of `original`, and takes its inputs.
absl::StatusOr<Graph> ReadRewrittenGraph(const Path& path,
                                         const Graph& original);

// The file in `folder` with this stem and the extension of a dialect. If there
// is none, its path with the extension of the core dialect.
Path GraphPath(const Path& folder, const std::string& stem = "case");

// Writes STEM with the extension of the graph's dialect.
absl::Status WriteGraph(const Path& folder, const std::string& stem,
                        const Graph& graph, bool durable);

// Whether a .pb file in a folder of graphs is taken for a model. Those of a
// test_data_set, input_N.pb and output_N.pb, are tensors.
bool IsModelNamedPb(const Path& path);

// The cases in a folder, in its findings/ folder, or the one that it is.
absl::StatusOr<std::vector<Path>> ListCases(const Path& folder);

// A libFuzzer input is HLO text, with its options in a comment on the first
// line.
std::string OptionsComment(const Options& options);
Options OptionsInComment(absl::string_view hlo_text);

}  // namespace misfold

#endif  // MISFOLD_FINDINGS_CASE_FILE_H_
