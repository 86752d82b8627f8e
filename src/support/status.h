// Early returns for absl::Status, and the error that bad input gets.

#ifndef MISFOLD_SUPPORT_STATUS_H_
#define MISFOLD_SUPPORT_STATUS_H_

#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"

#define MISFOLD_JOIN_TOKENS(a, b) a##b
#define MISFOLD_UNIQUE_NAME(a, b) MISFOLD_JOIN_TOKENS(a, b)

#define MISFOLD_RETURN_IF_ERROR(expression)                                 \
  do {                                                                      \
    if (absl::Status failure = (expression); !failure.ok()) return failure; \
  } while (false)

// NOLINTBEGIN(bugprone-macro-parentheses): `target` may be a declaration.
#define MISFOLD_ASSIGN_VIA(holder, target, expression) \
  auto holder = (expression);                          \
  if (!holder.ok()) return std::move(holder).status(); \
  target = *std::move(holder)
// NOLINTEND(bugprone-macro-parentheses)

#define MISFOLD_ASSIGN_OR_RETURN(target, expression)                    \
  MISFOLD_ASSIGN_VIA(MISFOLD_UNIQUE_NAME(status_or_, __LINE__), target, \
                     expression)

// Returns an InvalidArgument error made of the remaining arguments unless
// `condition` holds.
#define MISFOLD_REQUIRE(condition, ...)                       \
  do {                                                        \
    if (!(condition)) return ::misfold::Invalid(__VA_ARGS__); \
  } while (false)

// The same for input that is well formed, but beyond a limit.
#define MISFOLD_LIMIT(condition, ...)                             \
  do {                                                            \
    if (!(condition)) return ::misfold::BeyondLimit(__VA_ARGS__); \
  } while (false)

namespace misfold {

template <typename... Pieces>
[[gnu::cold, gnu::noinline]] absl::Status Invalid(const Pieces&... pieces) {
  return absl::InvalidArgumentError(absl::StrCat(pieces...));
}

// For valid input that misfold does not support.
template <typename... Pieces>
[[gnu::cold, gnu::noinline]] absl::Status Unsupported(const Pieces&... pieces) {
  return absl::UnimplementedError(absl::StrCat(pieces...));
}

template <typename... Pieces>
[[gnu::cold, gnu::noinline]] absl::Status BeyondLimit(const Pieces&... pieces) {
  return absl::ResourceExhaustedError(absl::StrCat(pieces...));
}

// The same error, with `place` and a colon in front.
inline absl::Status At(absl::string_view place, const absl::Status& status) {
  if (status.ok()) return status;
  return {status.code(), absl::StrCat(place, ": ", status.message())};
}

}  // namespace misfold

#endif  // MISFOLD_SUPPORT_STATUS_H_
