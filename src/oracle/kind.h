// The kinds of verdict.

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

absl::string_view KindName(Kind kind);
std::optional<Kind> KindNamed(absl::string_view name);

}  // namespace misfold

#endif  // MISFOLD_ORACLE_KIND_H_
