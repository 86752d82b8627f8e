// Recognizes the defects that are in reproducers/.

#ifndef MISFOLD_FINDINGS_KNOWN_H_
#define MISFOLD_FINDINGS_KNOWN_H_

#include <set>

#include "findings/finding.h"
#include "targets/embedded.h"

namespace misfold {

// Their JSON files and cases are compiled into the program, as ID/FILE.
absl::Span<const EmbeddedFile> EmbeddedReproducers();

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

// A folder of reproducers/, and what its defect is recognized by.
struct KnownCase {
  std::string folder;
  Symptom symptom;
  Pattern pattern;
  Options options;
};

// Those that show on some version of the target, and are not known to pass on
// this one.
std::vector<KnownCase> KnownCasesOf(const std::string& target_label);
absl::StatusOr<Finding> ReadKnownCase(const KnownCase& known);

// Null unless a reproducer has this id, and shows on this target.
const KnownDefect* FindKnownDefect(const Finding& finding);

}  // namespace misfold

#endif  // MISFOLD_FINDINGS_KNOWN_H_
