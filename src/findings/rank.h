// Orders findings by who is hurt (docs/triage.md).

#ifndef MISFOLD_FINDINGS_RANK_H_
#define MISFOLD_FINDINGS_RANK_H_

#include "findings/finding.h"
#include "reduce/exposure.h"
#include "reduce/ordinary.h"

namespace misfold {

inline Exposure ExposureOf(const Finding& finding) {
  return ExposureOf(finding.conditions, finding.options);
}

inline absl::string_view DegeneracyOf(const Finding& finding) {
  return DegeneracyOf(finding.graph, finding.verdict.inputs);
}

// Whether it shows with default settings, on an ordinary graph.
inline bool HurtsEveryone(const Finding& finding) {
  return ExposureOf(finding) == Exposure::kDefault &&
         DegeneracyOf(finding).empty();
}

// Greater for a finding that matters more.
inline std::array<int, 4> RankOf(const Finding& finding) {
  const Kind kind = finding.verdict.kind;
  return {Fails(kind, /*strict=*/false) ? 1 : 0,
          -static_cast<int>(ExposureOf(finding)),
          DegeneracyOf(finding).empty() ? 1 : 0, static_cast<int>(kind)};
}

}  // namespace misfold

#endif  // MISFOLD_FINDINGS_RANK_H_
