// What the commands that optimize a dialect have in common, for `--target cmd`.

#ifndef MISFOLD_DIALECTS_COMMAND_HABITS_H_
#define MISFOLD_DIALECTS_COMMAND_HABITS_H_

#include "ir/dialect.h"

namespace misfold {

struct CommandHabits {
  // One file with all of these graphs, so that the command starts less often.
  absl::StatusOr<std::string> (*join)(absl::Span<const std::string> graphs);
  // The graphs of such a file, after the command has rewritten it.
  absl::StatusOr<std::vector<std::string>> (*split)(std::string text,
                                                    size_t count);
  // The part of what a failing command printed that says why.
  std::string (*cause_in)(absl::string_view printed);

  // If the command's output lacks `plain_sign`, `plain_flag` may make it
  // readable without another tool.
  absl::string_view plain_sign;
  absl::string_view plain_flag;

  // A command that takes `probe` only after `respell` is of an older version.
  absl::string_view probe;
  std::string (*respell)(absl::string_view text) = nullptr;
};

// Null if the dialect's commands have nothing in common.
const CommandHabits* CommandHabitsOf(const Dialect& dialect);

}  // namespace misfold

#endif  // MISFOLD_DIALECTS_COMMAND_HABITS_H_
