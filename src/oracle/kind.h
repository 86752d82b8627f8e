// The kinds of verdict, and the causes of a failure.

#ifndef MISFOLD_ORACLE_KIND_H_
#define MISFOLD_ORACLE_KIND_H_

#include <optional>

#include "absl/strings/string_view.h"

namespace misfold {

// From harmless to worst.
enum class Kind {
  kNone,
  kFloatSpecial,
  kOverflow,
  kContract,
  kHang,
  kCrash,
  kInvalidOutput,
  kWrongShape,
  kWrongValue
};

// Whether a finding of this kind fails a run.
constexpr bool Fails(Kind kind, bool strict) {
  return kind > (strict ? Kind::kNone : Kind::kOverflow);
}

constexpr bool IsMalformation(Kind kind) {
  return kind == Kind::kCrash || kind == Kind::kInvalidOutput ||
         kind == Kind::kWrongShape;
}

// Why an optimizer failed.
enum class Cause {
  // Only its message tells.
  kInMessage,
  kOutOfTime,
  kOutOfMemory,
  // A crash whose place and message say nothing about the bug. After damage to
  // memory, one bug crashes in many places.
  kCrashAnywhere,
  // The rewritten model fixes an open size of an input.
  kPinnedSize,
  // An error whose pass is the function that raised it.
  kErrorInFunction
};

absl::string_view CauseName(Cause cause);
std::optional<Cause> CauseNamed(absl::string_view name);

absl::string_view KindName(Kind kind);
std::optional<Kind> KindNamed(absl::string_view name);

}  // namespace misfold

#endif  // MISFOLD_ORACLE_KIND_H_
