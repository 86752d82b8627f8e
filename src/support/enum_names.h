// Enums whose names are listed in the order of their values.

#ifndef MISFOLD_SUPPORT_ENUM_NAMES_H_
#define MISFOLD_SUPPORT_ENUM_NAMES_H_

#include <optional>

#include "absl/algorithm/container.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"

namespace misfold {

template <typename Enum>
std::optional<Enum> EnumNamed(absl::Span<const absl::string_view> names,
                              absl::string_view name) {
  const auto* found = absl::c_find(names, name);
  if (found == names.end()) return std::nullopt;
  return static_cast<Enum>(found - names.begin());
}

}  // namespace misfold

#endif  // MISFOLD_SUPPORT_ENUM_NAMES_H_
