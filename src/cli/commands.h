// The commands, apart from how their flags are parsed.

#ifndef MISFOLD_CLI_COMMANDS_H_
#define MISFOLD_CLI_COMMANDS_H_

#include <csignal>
#include <iosfwd>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "campaign/campaign.h"

namespace misfold {

enum class Exit {
  kNothingNew = 0,
  kFinding = 1,
  kBadInput = 2,
  kTargetCannotStart = 3,
  kNotJudged = 4
};

// Every command's flags; each reads its own.
struct Flags {
  std::vector<std::string> paths;
  std::vector<std::string> targets;
  std::vector<std::string> settings;
  std::string inputs;
  std::vector<std::string> dims;
  std::vector<std::string> ranges;
  std::string out;
  bool strict = false;
  bool json = false;
  bool layers = false;
  bool prove = false;

  // The flags of `fuzz` that need no further parsing.
  CampaignConfig campaign;
  std::string time;
  std::optional<int64_t> seed;
  std::string ops;
  std::string dtypes;
  std::string with;
  std::string corpus;
  std::vector<std::string> like;
  std::string motifs = "all";
  std::string baseline;
  std::string shard;
  bool no_feedback = false;

  std::string show;
  std::string html;
  std::string format;
  std::string note;
  bool with_weights = false;
};

struct Console {
  // Results go to `out`; progress and errors to `err`.
  std::ostream& out;
  std::ostream& err;
  bool err_is_terminal = false;
  // Starts to catch Ctrl-C and SIGTERM, and gives the flag that they set.
  const volatile std::sig_atomic_t* (*catch_interrupts)() = nullptr;
  // The columns of `out` if it is a terminal, or else 0.
  size_t width = 0;
};

absl::StatusOr<Exit> FuzzCommand(const Flags& flags, Console& console);
absl::StatusOr<Exit> MinimizeCorpusCommand(const Flags& flags,
                                           Console& console);
absl::StatusOr<Exit> CheckCommand(const Flags& flags, Console& console);
absl::StatusOr<Exit> EvalCommand(const Flags& flags, Console& console);
absl::StatusOr<Exit> DiffCommand(const Flags& flags, Console& console);
absl::StatusOr<Exit> ReduceCommand(const Flags& flags, Console& console);
absl::StatusOr<Exit> ReplayCommand(const Flags& flags, Console& console);
absl::StatusOr<Exit> TriageCommand(const Flags& flags, Console& console);
absl::StatusOr<Exit> ExportCommand(const Flags& flags, Console& console);
absl::StatusOr<Exit> MergeCommand(const Flags& flags, Console& console);
absl::StatusOr<Exit> AcceptCommand(const Flags& flags, Console& console);
absl::StatusOr<Exit> SetupCommand(const Flags& flags, Console& console);
absl::StatusOr<Exit> TargetsCommand(const Flags& flags, Console& console);

// Parses a command line, without the program's name, and runs it.
int RunCommandLine(std::vector<std::string> arguments, Console& console);

}  // namespace misfold

#endif  // MISFOLD_CLI_COMMANDS_H_
