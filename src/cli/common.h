// What several commands do alike.

#ifndef MISFOLD_CLI_COMMON_H_
#define MISFOLD_CLI_COMMON_H_

#include <ostream>

#include "absl/time/time.h"
#include "cli/commands.h"
#include "support/status.h"
#include "targets/registry.h"

namespace misfold {

absl::StatusOr<Options> ParseSettings(const Flags& flags);

// The one target that the flags name, or `otherwise`, or else sample.
absl::StatusOr<TargetSpec> ChooseTarget(const Flags& flags,
                                        const std::string& otherwise = "");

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
