// One fusion of many ops can have several defects, and their reduced graphs
// look alike. What tells them apart is the *repair*: the single change after
// which the fusion still fires, and is right.

#ifndef MISFOLD_CAMPAIGN_REPAIR_H_
#define MISFOLD_CAMPAIGN_REPAIR_H_

#include <optional>
#include <string>

#include "findings/pattern.h"

namespace misfold {

struct Repair {
  // As in Change (gen/near_misses.h).
  std::string key;
  std::string text;
};

// Whether the graph has so many ops that its pattern does not tell its defect.
bool IsLongPattern(const Graph& graph);

// The first repair of a failing specimen, or with `key` the first of that kind.
absl::StatusOr<std::optional<Repair>> FindRepair(Target& target,
                                                 const Specimen& specimen,
                                                 const std::string& key = "");

}  // namespace misfold

#endif  // MISFOLD_CAMPAIGN_REPAIR_H_
