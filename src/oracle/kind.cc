#include "oracle/kind.h"

#include <array>

#include "support/enum_names.h"

namespace misfold {
namespace {

constexpr std::array<absl::string_view, 9> kKindNames = {
    "none",  "float-special",  "overflow",    "contract",   "hang",
    "crash", "invalid-output", "wrong-shape", "wrong-value"};
constexpr std::array<absl::string_view, 6> kCauseNames = {
    "in-message",     "out-of-time", "out-of-memory",
    "crash-anywhere", "pinned-size", "error-in-function"};

}  // namespace

absl::string_view CauseName(Cause cause) {
  return kCauseNames[static_cast<int>(cause)];
}

std::optional<Cause> CauseNamed(absl::string_view name) {
  return EnumNamed<Cause>(kCauseNames, name);
}

absl::string_view KindName(Kind kind) {
  return kKindNames[static_cast<int>(kind)];
}

std::optional<Kind> KindNamed(absl::string_view name) {
  return EnumNamed<Kind>(kKindNames, name);
}

}  // namespace misfold
