// Recognizes the defects that are in reproducers/.

#ifndef MISFOLD_FINDINGS_KNOWN_H_
#define MISFOLD_FINDINGS_KNOWN_H_

#include <set>

#include "findings/finding.h"

namespace misfold {

struct KnownDefect {
  // Its folder in reproducers/.
  std::string id;
  // A sentence on what goes wrong.
  std::string description;
  // The address of a public report. Empty if none was found.
  std::string report;
  // The names of the targets on which it shows in some version.
  std::set<std::string> targets;
  // The targets, with their versions, on which its reproducer passes.
  std::vector<std::string> passes_on;
};

// Null unless a reproducer has this id, and shows on this target.
const KnownDefect* FindKnownDefect(const Finding& finding);

}  // namespace misfold

#endif  // MISFOLD_FINDINGS_KNOWN_H_
