// One fusion of many ops can have several defects, and their reduced graphs
// look alike. They are told apart by their *repair*: a single change to the
// graph after which the fusion still fires, and is correct. If a fusion ignores
// the order of a Sub's operands, the repair is to swap them.

#ifndef MISFOLD_TRIAGE_REPAIR_H_
#define MISFOLD_TRIAGE_REPAIR_H_

#include <optional>
#include <string>

#include "findings/pattern.h"

namespace misfold {

struct Repair {
  ChangeKey key;
  std::string text;
};

// Whether the graph has so many ops that its pattern does not identify its
// defect.
bool IsLongPattern(const Graph& graph);

// Finds the first repair of a failing case. With `key`, it tries only
// changes that have that key.
absl::StatusOr<std::optional<Repair>> FindRepair(
    Target& target, const CheckedCase& checked,
    const std::optional<ChangeKey>& key = std::nullopt);

}  // namespace misfold

#endif  // MISFOLD_TRIAGE_REPAIR_H_
