// Builds JSON text from JSON text, for code written against release 0.1. New
// code uses support/json_value.h.

#ifndef MISFOLD_RETIRED_JSON_TEXT_H_
#define MISFOLD_RETIRED_JSON_TEXT_H_

#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"

namespace misfold {

// Defined in support/json.cc, whose header includes this one.
std::string JsonString(absl::string_view text);

using JsonMembers = std::vector<std::pair<std::string, std::string>>;

inline std::string JsonList(const std::vector<std::string>& values) {
  return absl::StrCat("[", absl::StrJoin(values, ", "), "]");
}

inline std::string JsonStrings(const std::vector<std::string>& texts) {
  std::vector<std::string> values;
  values.reserve(texts.size());
  for (const std::string& text : texts) values.push_back(JsonString(text));
  return JsonList(values);
}

inline std::string JoinJsonMembers(const JsonMembers& members,
                                   absl::string_view separator) {
  return absl::StrJoin(
      members, separator, [](std::string* out, const auto& member) {
        absl::StrAppend(out, JsonString(member.first), ": ", member.second);
      });
}

inline std::string JsonObject(const JsonMembers& members) {
  return absl::StrCat("{", JoinJsonMembers(members, ", "), "}");
}

// An object with a line for each member.
inline std::string JsonDocument(const JsonMembers& members) {
  return absl::StrCat("{\n  ", JoinJsonMembers(members, ",\n  "), "\n}\n");
}

}  // namespace misfold

#endif  // MISFOLD_RETIRED_JSON_TEXT_H_
