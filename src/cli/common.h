// Code that several commands share.

#ifndef MISFOLD_CLI_COMMON_H_
#define MISFOLD_CLI_COMMON_H_

#include <ostream>

#include "api/session.h"
#include "cli/commands.h"
#include "cli/progress.h"
#include "report/width.h"

namespace misfold {

absl::StatusOr<Options> ParseSettings(const Flags& flags);

// The one target that the flags name, if any.
absl::StatusOr<TargetChoice> ParseTarget(const Flags& flags);

// A session that shows its progress on the console. It is meant as a temporary,
// which clears that line before the result is printed.
class ConsoleSession {
 public:
  explicit ConsoleSession(Console& console) : observer_(console) {}
  Session* operator->() { return &session_; }

 private:
  ConsoleObserver observer_;
  Session session_{observer_};
};

// Prints the result, and gives a campaign's exit status.
Exit ReportCampaign(const Path& out, const CampaignResult& result,
                    Console& console);

// Writes a file that the user named, which may be standard output.
absl::Status WriteOutput(const std::string& path, absl::string_view bytes,
                         Console& console);

}  // namespace misfold

#endif  // MISFOLD_CLI_COMMON_H_
