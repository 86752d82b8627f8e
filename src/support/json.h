// JSON that remembers where each value stood, and keeps numbers as written, so
// that errors have a place and 64-bit integers lose nothing.

#ifndef MISFOLD_SUPPORT_JSON_H_
#define MISFOLD_SUPPORT_JSON_H_

#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "support/source.h"

namespace misfold {

struct Json {
  enum class Type { kNull, kBoolean, kNumber, kString, kArray, kObject };

  // The member of an object, or null.
  const Json* Find(absl::string_view name) const;

  Type type = Type::kNull;
  size_t offset = 0;
  // A string's content, or the spelling of a number, boolean or null.
  std::string text;
  // Set in the members of an object.
  std::string key;
  std::vector<Json> items;
};

absl::StatusOr<Json> ParseJson(const Source& source);

// Writing builds JSON text from JSON text.
std::string JsonString(absl::string_view text);
std::string JsonList(const std::vector<std::string>& values);
std::string JsonStrings(const std::vector<std::string>& texts);
using JsonMembers = std::vector<std::pair<std::string, std::string>>;
std::string JsonObject(const JsonMembers& members);
// An object with a line for each member.
std::string JsonDocument(const JsonMembers& members);

// With U+FFFD in place of bytes that are not UTF-8.
std::string ValidUtf8(absl::string_view text);

}  // namespace misfold

#endif  // MISFOLD_SUPPORT_JSON_H_
