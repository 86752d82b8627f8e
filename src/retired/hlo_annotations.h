// Retired: dialects/hlo/directives.h says what the reader does with each.

#ifndef MISFOLD_RETIRED_HLO_ANNOTATIONS_H_
#define MISFOLD_RETIRED_HLO_ANNOTATIONS_H_

#include <array>

#include "absl/algorithm/container.h"
#include "absl/strings/string_view.h"

namespace misfold {

// Whether an attribute leaves what a graph means as it is, such as `metadata`.
inline bool IsAnnotation(absl::string_view key) {
  static constexpr std::array<absl::string_view, 12> kKeys = {
      "metadata",     "backend_config",        "frontend_attributes",
      "sharding",     "control-predecessors",  "statistics",
      "origin",       "parameter_replication", "output_to_operand_aliasing",
      "is_composite", "operand_precision",     "result_accuracy"};
  return absl::c_linear_search(kKeys, key);
}

}  // namespace misfold

#endif  // MISFOLD_RETIRED_HLO_ANNOTATIONS_H_
