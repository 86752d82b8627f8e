// Findings for a terminal or a log.

#ifndef MISFOLD_REPORT_TEXT_H_
#define MISFOLD_REPORT_TEXT_H_

#include <string>
#include <vector>

#include "findings/finding.h"

namespace misfold {

// "pad -> reduce-window".
std::string OpChain(const Graph& graph);
// "stage lower, pass fold-pads", leaving out parts that add no information.
std::string PlaceText(const Finding& finding);

// The kind, target, place and ops, on one line.
std::string Headline(const Finding& finding);

// For a list of findings: "default" or "option, degenerate", and "known" with
// any public report. The second is empty for a new defect.
std::string RequiredSetupMark(const Finding& finding);
std::string KnownMark(const Finding& finding);

// The wrong elements or shapes, or the message, a line each.
std::vector<std::string> Differences(const Finding& finding);

// Labelled lines on what the bug needs.
std::vector<std::pair<std::string, std::string>> Circumstances(
    const Finding& finding);

// The whole report. For a reduced graph it fits on one screen.
std::string FindingText(const Finding& finding);

// "1 hit", "2 hits".
std::string Plural(int64_t count, absl::string_view noun);

// Columns that line up.
std::string Table(const std::vector<std::vector<std::string>>& rows);

}  // namespace misfold

#endif  // MISFOLD_REPORT_TEXT_H_
