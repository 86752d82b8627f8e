#include "oracle/kind.h"

#include <array>

#include "absl/algorithm/container.h"

namespace misfold {
namespace {

constexpr std::array<absl::string_view, 9> kKindNames = {
    "none",  "float-special",  "overflow",    "contract",   "hang",
    "crash", "invalid-output", "wrong-shape", "wrong-value"};

}  // namespace

absl::string_view KindName(Kind kind) {
  return kKindNames[static_cast<int>(kind)];
}

std::optional<Kind> KindNamed(absl::string_view name) {
  const auto* found = absl::c_find(kKindNames, name);
  if (found == kKindNames.end()) return std::nullopt;
  return static_cast<Kind>(found - kKindNames.begin());
}

}  // namespace misfold
