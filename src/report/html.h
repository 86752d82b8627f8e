// The triage page.

#ifndef MISFOLD_REPORT_HTML_H_
#define MISFOLD_REPORT_HTML_H_

#include "findings/store.h"

namespace misfold {

// One page that needs no other file and no network.
std::string TriagePage(const std::vector<StoredFinding>& findings);

}  // namespace misfold

#endif  // MISFOLD_REPORT_HTML_H_
