// setup and targets.

#include "absl/strings/str_join.h"
#include "cli/common.h"
#include "dialects/list.h"
#include "report/text.h"
#include "targets/options.h"
#include "targets/sample/faults.h"
#include "targets/worker_process.h"

namespace misfold {
namespace {

using Rows = std::vector<std::vector<std::string>>;

std::string FaultsText() {
  Rows rows;
  for (const sample::Fault& fault : sample::Faults())
    rows.push_back({"", std::string(fault.name), std::string(fault.stage),
                    std::string(fault.summary)});
  return "Faults of sample, which are off unless asked for with --set "
         "faults=a,b or --set faults=all:\n" +
         Table(rows);
}

std::string OptionsListing(const TargetInfo& target) {
  std::string text =
      absl::StrCat("Options of ", target.label,
                   " and their defaults, for --set KEY=VALUE:\n");
  for (const OptionInfo& option : target.options) {
    const bool varied =
        !option.alternatives.empty() ||
        (option.name == kPassesOption && !option.members.empty());
    absl::StrAppend(&text, "  ", option.name, "=", option.default_value);
    for (const std::string& value : option.alternatives)
      absl::StrAppend(&text, " or ", value);
    text += varied ? "  (varied unless set)\n" : "\n";
    for (const std::string& member : option.members)
      absl::StrAppend(&text, "      ", member, "\n");
  }
  return text;
}

// Those of `cmd` and `worker`, which say how to run the user's program.
std::string SettingsListing(const std::string& name) {
  const ProcessLimits limits;
  return absl::StrCat(
      "Settings of ", name, " and their defaults, for --set KEY=VALUE:\n",
      Table(
          {{"", "run=COMMAND",
            name == "cmd"
                ? "required; reads {in}, and writes {out} or standard output"
                : "required; starts a program that speaks the worker protocol"},
           {"", absl::StrCat("format=", CoreDialect().name),
            "the format of the graphs that it takes and gives"},
           {"", "timeout=" + absl::FormatDuration(limits.time),
            "the time for one graph"},
           {"", absl::StrCat("memory_mb=", limits.memory_bytes >> 20),
            "the memory of the program and its children"}}));
}

absl::StatusOr<std::string> TargetListing(const TargetChoice& target) {
  MISFOLD_ASSIGN_OR_RETURN(const TargetSpec spec, target.Spec());
  const bool is_own = spec.name == "cmd" || spec.name == "worker";
  const std::string settings = is_own ? SettingsListing(spec.name) : "";
  if (is_own && !spec.settings.contains("run")) {
    return spec.name == "cmd" ? settings
                              : settings +
                                    "With --set run=COMMAND, this also lists "
                                    "the worker's own options.\n";
  }
  MISFOLD_ASSIGN_OR_RETURN(const TargetInfo info, Session::Describe(target));
  if (spec.name == "sample") return FaultsText();
  return is_own && info.options.empty() ? settings
                                        : settings + OptionsListing(info);
}

}  // namespace

absl::StatusOr<Exit> SetupCommand(const Flags& flags, Console& console) {
  MISFOLD_ASSIGN_OR_RETURN(const TargetChoice target, ParseTarget(flags));
  MISFOLD_ASSIGN_OR_RETURN(const std::string label,
                           ConsoleSession(console)->Setup(target));
  console.out << label << " is ready\n";
  return Exit::kNothingNew;
}

absl::StatusOr<Exit> TargetsCommand(const Flags& flags, Console& console) {
  if (!flags.targets.empty()) {
    MISFOLD_ASSIGN_OR_RETURN(const TargetChoice target, ParseTarget(flags));
    MISFOLD_ASSIGN_OR_RETURN(const std::string listing, TargetListing(target));
    console.out << Wrapped(listing, console.width);
    return Exit::kNothingNew;
  }
  Rows rows = {
      {"sample", "a small compiler of our own (fuzz's default)", "built in"}};
  for (const auto& [name, summary, versions] : Session::Targets())
    rows.push_back({name, summary,
                    versions.empty()
                        ? "run: misfold setup " + name
                        : "ready: " + absl::StrJoin(versions, ", ")});
  rows.push_back({"cmd", "a command, run for each graph",
                  "--set run='my-opt {in} -o {out}'"});
  rows.push_back({"worker", "a program that speaks the worker protocol",
                  "--set run='python3 my_worker.py'"});
  console.out << FittedTable(rows, console.width)
              << "\n`misfold targets NAME` lists a target's options.\n\n"
              << Wrapped(FaultsText(), console.width);
  return Exit::kNothingNew;
}

}  // namespace misfold
