// JSON files, with errors that give the line and column.

#ifndef MISFOLD_CASES_JSON_FILE_H_
#define MISFOLD_CASES_JSON_FILE_H_

#include <memory>
#include <set>
#include <string>
#include <vector>

#include "absl/strings/numbers.h"
#include "absl/strings/strip.h"
#include "support/files.h"
#include "support/json.h"
#include "support/source.h"
#include "targets/target.h"

namespace misfold {

// A JSON object from a file. Its getters report where in the file a bad value
// is.
class JsonFile {
 public:
  // An empty object.
  JsonFile() = default;
  static absl::StatusOr<JsonFile> Parse(std::string name, std::string text,
                                        bool must_be_object = true);
  static absl::StatusOr<JsonFile> Read(const Path& path,
                                       bool must_be_object = true);

  // In a large file, the tensors in this tree are truncated (see
  // ParseJson). GetTensors reads them in full.
  const Json& root() const { return root_; }
  Source source() const { return {name_, *text_}; }
  absl::Status ErrorAt(const Json& json, const absl::Status& error) const {
    return source().ErrorAt(json.offset, error);
  }

  // Leaves `value` as it is if `object` has no such member.
  template <typename T>
  absl::Status Get(const Json& object, absl::string_view key, T& value) const {
    const Json* json = object.Find(key);
    return json == nullptr ? absl::OkStatus() : Convert(*json, value);
  }
  // The same for a member of the root.
  template <typename T>
  absl::Status Get(absl::string_view key, T& value) const {
    return Get(root_, key, value);
  }
  absl::Status GetTensors(absl::string_view key,
                          const std::vector<Shape>& shapes,
                          Tensors& tensors) const;

 private:
  absl::Status Convert(const Json& json, std::string& text) const;
  absl::Status Convert(const Json& json, std::vector<std::string>& texts) const;
  absl::Status Convert(const Json& json, std::set<std::string>& texts) const;
  absl::Status Convert(const Json& json, Options& texts) const;
  absl::Status Convert(const Json& json,
                       std::map<std::string, int64_t>& numbers) const;
  absl::Status Convert(const Json& json, int64_t& number) const;
  absl::Status Convert(const Json& json, double& number) const;
  absl::Status Convert(const Json& json, bool& flag) const;

  std::string name_;
  std::shared_ptr<const std::string> text_ = std::make_shared<std::string>();
  Json root_;
};

// Also reads 3.0, since some tools write every number with a point.
template <typename Integer>
bool ParseWholeNumber(absl::string_view text, Integer& number) {
  return absl::SimpleAtoi(absl::StripSuffix(text, ".0"), &number);
}

}  // namespace misfold

#endif  // MISFOLD_CASES_JSON_FILE_H_
