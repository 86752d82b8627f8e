// Code that several commands share.

#ifndef MISFOLD_CLI_COMMON_H_
#define MISFOLD_CLI_COMMON_H_

#include <ostream>

#include "api/session.h"
#include "cli/commands.h"
#include "cli/progress.h"
#include "report/width.h"
#include "support/status.h"
#include "targets/registry.h"

namespace misfold {

absl::StatusOr<Options> ParseSettings(const Flags& flags);

// The one target that the flags name, if any.
absl::StatusOr<TargetChoice> ParseTarget(const Flags& flags);
// The same, but `sample` if the flags name none.
absl::StatusOr<TargetSpec> ChooseTarget(const Flags& flags);

// Runs one command of a session, with its progress on the console.
template <typename Result, typename Request>
Result RunSession(Result (Session::*command)(const Request&),
                  const Request& request, Console& console) {
  ConsoleObserver observer(console);
  Session session(observer);
  return (session.*command)(request);
}

// Prints each message to standard error.
std::function<void(const std::string&)> Warner(Console& console);

// Writes the CI reports, prints the result, and gives a campaign's exit status.
absl::StatusOr<Exit> ReportCampaign(const Path& out,
                                    const CampaignResult& result,
                                    Console& console);

// Writes a file that the user named, which may be standard output.
absl::Status WriteOutput(const std::string& path, absl::string_view bytes,
                         Console& console);

}  // namespace misfold

#endif  // MISFOLD_CLI_COMMON_H_
