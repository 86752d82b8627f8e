// JSON as a stream of tokens, for readers that cannot afford a tree. NaN,
// Infinity and -Infinity, which Python's json writes, count as numbers.

#ifndef MISFOLD_SUPPORT_JSON_TOKENS_H_
#define MISFOLD_SUPPORT_JSON_TOKENS_H_

#include "absl/functional/function_ref.h"
#include "support/json.h"

namespace misfold {

struct JsonToken {
  // A list or an object gives a kValue, its content, and then a kEnd.
  enum class Role { kValue, kKey, kEnd };

  Role role;
  Json::Type type;
  size_t offset;
  // As Json::text, or a key. It lasts until the next token.
  absl::string_view text;
};

using JsonVisitor = absl::FunctionRef<absl::Status(const JsonToken&)>;

// Each stops at the first error, be it the text's or the visitor's.
absl::Status VisitJson(const Source& source, JsonVisitor visit);
// Visits only the value that starts at `offset`.
absl::Status VisitJsonValue(const Source& source, size_t offset,
                            JsonVisitor visit);

}  // namespace misfold

#endif  // MISFOLD_SUPPORT_JSON_TOKENS_H_
