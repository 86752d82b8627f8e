// A JSON tree that records each value's offset in the text, and keeps numbers
// as written. Errors can then give a line and column, and 64-bit integers stay
// exact.

#ifndef MISFOLD_SUPPORT_JSON_H_
#define MISFOLD_SUPPORT_JSON_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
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
  // How many items the text has, even if ParseJson dropped some.
  int64_t length = 0;
};

// With `tensor_lists`, once the tree is large, each list inside a tensor keeps
// only its first item. Tensors are the items of the members with these names,
// or of a root that is a list.
absl::StatusOr<Json> ParseJson(
    const Source& source,
    absl::Span<const absl::string_view> tensor_lists = {});

// In quotes, and escaped.
std::string JsonString(absl::string_view text);

// With U+FFFD in place of bytes that are not UTF-8.
std::string ValidUtf8(absl::string_view text);

}  // namespace misfold

#endif  // MISFOLD_SUPPORT_JSON_H_
