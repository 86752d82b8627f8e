// Runs a finding's exports, to see whether they show the defect.

#ifndef MISFOLD_EXPORT_SCRIPT_RUN_H_
#define MISFOLD_EXPORT_SCRIPT_RUN_H_

#include "export/product.h"
#include "findings/finding.h"

namespace misfold {

struct ScriptRun {
  enum class End { kFailed, kPassed, kDidNotStart };

  ScriptKind kind;
  // The install that ran it, as NAME@VERSION.
  std::string target;
  End end = End::kDidNotStart;
  // The last lines that it printed, and how it ended.
  std::string output;
};

// Tries the product's scripts on the installed targets until one fails. If
// `only` is not empty, it is the one NAME[@VERSION] to use. The finding must be
// that of a Publication.
absl::StatusOr<std::vector<ScriptRun>> RunScripts(const Finding& finding,
                                                  const std::string& only);

}  // namespace misfold

#endif  // MISFOLD_EXPORT_SCRIPT_RUN_H_
