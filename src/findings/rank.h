// Orders findings by who is hurt (docs/triage.md).

#ifndef MISFOLD_FINDINGS_RANK_H_
#define MISFOLD_FINDINGS_RANK_H_

#include "explain/ordinary.h"
#include "explain/required_setup.h"
#include "findings/finding.h"

namespace misfold {

inline RequiredSetup RequiredSetupOf(const Finding& finding) {
  return RequiredSetupOf(finding.conditions, finding.options);
}

inline absl::string_view DegeneracyOf(const Finding& finding) {
  return DegeneracyOf(finding.graph, finding.verdict.inputs);
}

// Whether it shows with default settings, on an ordinary graph.
inline bool HurtsEveryone(const Finding& finding) {
  return RequiredSetupOf(finding) == RequiredSetup::kDefault &&
         DegeneracyOf(finding).empty();
}

// Greater for a finding that matters more.
inline std::array<int, 4> RankOf(const Finding& finding) {
  const Kind kind = finding.verdict.kind;
  return {Fails(kind, /*strict=*/false) ? 1 : 0,
          -static_cast<int>(RequiredSetupOf(finding)),
          DegeneracyOf(finding).empty() ? 1 : 0, static_cast<int>(kind)};
}

}  // namespace misfold

#endif  // MISFOLD_FINDINGS_RANK_H_
