// What several commands do alike.

#ifndef MISFOLD_CLI_COMMON_H_
#define MISFOLD_CLI_COMMON_H_

#include <ostream>

#include "absl/time/time.h"
#include "campaign/campaign.h"
#include "cli/commands.h"
#include "support/status.h"
#include "targets/registry.h"

namespace misfold {

absl::StatusOr<Options> ParseSettings(const Flags& flags);

// The one target that the flags name, or `otherwise`, or else sample.
absl::StatusOr<TargetSpec> ChooseTarget(const Flags& flags,
                                        const std::string& otherwise = "");

// Prints each message to standard error.
std::function<void(const std::string&)> Warner(Console& console);

// Starts to catch Ctrl-C and SIGTERM. The result says whether one has come.
std::function<bool()> CatchInterrupts(Console& console);

// Stops a target at once when `interrupted` holds.
StopCheck StopWhen(std::function<bool()> interrupted);

// Writes the CI reports, prints the result, and gives a campaign's exit status.
absl::StatusOr<Exit> ReportCampaign(const Path& out,
                                    const CampaignResult& result,
                                    Console& console);

// Writes a file that the user named, which may be standard output.
absl::Status WriteOutput(const std::string& path, absl::string_view bytes,
                         Console& console);

// A line that is rewritten on a terminal, and printed now and then in a log.
class ProgressLine {
 public:
  explicit ProgressLine(Console& console);
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine() { Clear(); }

  void Show(const std::string& text);
  // Makes room for other output.
  void Clear();

 private:
  Console& console_;
  bool on_screen_ = false;
  absl::Time next_log_line_;
};

}  // namespace misfold

#endif  // MISFOLD_CLI_COMMON_H_
