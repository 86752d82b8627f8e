// Markdown for a bug tracker.

#ifndef MISFOLD_EXPORT_ISSUE_H_
#define MISFOLD_EXPORT_ISSUE_H_

#include "export/reproducer.h"
#include "export/script_run.h"

namespace misfold {

// Has the script of the run that failed, with its output. If none did, the text
// and the caveat say so.
absl::StatusOr<Exported> IssueWithRuns(const Reproducer& reproducer,
                                       const std::vector<ScriptRun>& runs);

}  // namespace misfold

#endif  // MISFOLD_EXPORT_ISSUE_H_
