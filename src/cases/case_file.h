// A case on disk: a graph, and NAME.json beside it.

#ifndef MISFOLD_CASES_CASE_FILE_H_
#define MISFOLD_CASES_CASE_FILE_H_

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "cases/given_inputs.h"
#include "cases/json_file.h"
#include "ir/graph.h"
#include "targets/target.h"

namespace misfold {

struct CaseFile {
  Graph graph;
  std::optional<Tensors> inputs;
  // The target and options that the case was found with, if its JSON has them.
  std::string target;
  Options options;
  JsonFile json;
};

struct CaseReading {
  // A file or folder to take the inputs from instead.
  Path inputs;
  DimensionSizes sizes;
  // The size of any open dimension that gets none from the inputs or from
  // `sizes`.
  std::optional<int64_t> open_size;
  std::function<absl::StatusOr<Graph>(const std::string& text)> read_stablehlo;
  // If no inputs are given, turns the smaller inputs with defaults into
  // parameters, so that values other than the defaults are tried.
  bool feeds_defaults = false;
  // Inputs in memory, used instead of `inputs`.
  std::vector<NamedArray> arrays;
  // See GraphBytes::load_program.
  std::function<absl::StatusOr<Graph>()> load_program;
};

struct GraphSource {
  // A graph, "-" for standard input, or a finding's folder.
  Path path;
  // If set, the graph itself, in any dialect. Then `path` only names it.
  std::optional<std::string> bytes;
};

absl::StatusOr<GraphBytes> ReadGraphBytes(const GraphSource& source);

// What it takes to turn a model into a graph with static shapes: the sizes of
// its open dimensions, and the values of inputs that decide a shape.
struct Binding {
  DimensionSizes sizes;
  // None, or one for each parameter. Only those that decide a shape are used.
  Tensors values;
  // By the name of an input that decides a branch: the number that its values
  // are, or for a list of floats start from. It replaces any in `values`.
  std::map<std::string, double> levels;
  SizeReading reading = SizeReading::kFirst;
  // A position in Model::functions. The case's inputs are those of the first.
  size_t function = 0;
};

// A case whose files have been read, and whose inputs may still lack sizes.
class UnboundCase {
 public:
  static absl::StatusOr<UnboundCase> Read(const GraphSource& source,
                                          const CaseReading& reading);

  const Path& path() const { return path_; }
  const Path& inputs_path() const { return reading_.inputs; }
  const Model& model() const { return model_; }
  const std::string& target() const { return read_.target; }
  const Options& options() const { return read_.options; }

  // Whether the case's own files fix every size, so that no Binding has to be
  // chosen.
  bool is_settled() const { return model_.graph || !given_.empty(); }
  // The open dimensions that get no size from the inputs or from the
  // CaseReading.
  std::vector<OpenDimension> OpenDimensions() const;
  // The names and shapes of the inputs that are fed.
  absl::StatusOr<std::vector<Node>> ParametersAt(DimensionSizes sizes) const;

  absl::StatusOr<CaseFile> Bind(const Binding& binding) const;
  // See Model::taken_branches.
  std::vector<TakenBranch> TakenBranches(const Binding& binding) const;
  // Call this after the last Bind, since the model holds a second copy of every
  // weight.
  void FreeModel();

 private:
  absl::Status ReadInputs();
  absl::StatusOr<std::vector<Node>> ParametersWithValues(
      const Binding& binding) const;

  Path path_;
  CaseReading reading_;
  // The case, without its graph and inputs.
  CaseFile read_;
  Model model_;
  GivenInputs given_;
  std::vector<DeclaredInput> fed_;
};

// `path` is a graph, "-" for standard input, or a finding's folder. A file that
// one graph cannot stand for is not judged: one with several functions, or
// with a Directive on its execution.
absl::StatusOr<CaseFile> ReadCase(const Path& path,
                                  const CaseReading& reading = {});

// Reads a finding's rewrite of `original`, which has the same inputs.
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

// The cases in `folder` or in its findings/ folder. If `folder` is itself a
// case, just that one.
absl::StatusOr<std::vector<Path>> ListCases(const Path& folder);

// A libFuzzer input is HLO text, with its options in a comment on the first
// line.
std::string OptionsComment(const Options& options);
Options OptionsInComment(absl::string_view hlo_text);

}  // namespace misfold

#endif  // MISFOLD_CASES_CASE_FILE_H_
