// A case on disk: a graph, and NAME.json beside it.

#ifndef MISFOLD_FINDINGS_CASE_FILE_H_
#define MISFOLD_FINDINGS_CASE_FILE_H_

#include <functional>
#include <optional>

#include "support/files.h"
#include "support/json.h"
#include "targets/target.h"

namespace misfold {

// A JSON object from a file, whose readers name the place of what is wrong.
class JsonFile {
 public:
  // An empty object.
  JsonFile() = default;
  static absl::StatusOr<JsonFile> Parse(std::string name, std::string text);
  static absl::StatusOr<JsonFile> Read(const Path& path);

  const Json& root() const { return root_; }
  absl::Status ErrorAt(const Json& json, const absl::Status& error) const {
    return Source(name_, text_).ErrorAt(json.offset, error);
  }

  // Each leaves its target as it is if `object` has no such member.
  absl::Status Get(const Json& object, absl::string_view key,
                   std::string& text) const;
  absl::Status Get(const Json& object, absl::string_view key,
                   std::vector<std::string>& texts) const;
  absl::Status Get(const Json& object, absl::string_view key,
                   Options& texts) const;
  absl::Status Get(const Json& object, absl::string_view key,
                   int64_t& number) const;
  absl::Status Get(const Json& object, absl::string_view key,
                   double& number) const;
  absl::Status GetTensors(absl::string_view key,
                          const std::vector<Shape>& shapes,
                          Tensors& tensors) const;

 private:
  absl::Status ReadText(const Json& json, std::string& text) const;

  std::string name_;
  std::string text_;
  Json root_;
};

struct CaseFile {
  Graph graph;
  std::optional<Tensors> inputs;
  // Those that the case was found with, if it says.
  std::string target;
  Options options;
  JsonFile json;
};

using StableHloReader =
    std::function<absl::StatusOr<Graph>(const std::string& text)>;

// `path` is a graph, or a finding's folder. `inputs` names a JSON file to take
// the inputs from instead: a case's object, or just its list.
absl::StatusOr<CaseFile> ReadCase(
    const Path& path, const Path& inputs = {},
    const StableHloReader& read_stablehlo = nullptr);

// The cases in a folder, in its findings/ folder, or the one that it is.
absl::StatusOr<std::vector<Path>> ListCases(const Path& folder);

// A libFuzzer input is HLO text, with its options in a comment on the first
// line.
std::string OptionsComment(const Options& options);
Options OptionsInComment(absl::string_view hlo_text);

}  // namespace misfold

#endif  // MISFOLD_FINDINGS_CASE_FILE_H_
