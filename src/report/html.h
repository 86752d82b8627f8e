// The triage page.

#ifndef MISFOLD_REPORT_HTML_H_
#define MISFOLD_REPORT_HTML_H_

#include "findings/store.h"
#include "targets/embedded.h"

namespace misfold {

// One page that needs no other file and no network.
std::string TriagePage(const std::vector<StoredFinding>& findings);

// page.html alone.
absl::Span<const EmbeddedFile> EmbeddedPage();

}  // namespace misfold

#endif  // MISFOLD_REPORT_HTML_H_
