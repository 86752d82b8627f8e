// setup and targets.

#include "absl/strings/str_join.h"
#include "cli/common.h"
#include "report/text.h"
#include "targets/options.h"
#include "targets/sample/faults.h"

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
    absl::StrAppend(&text, "  ", option.name, "=", option.default_value,
                    varied ? "  (varied unless set)" : "", "\n");
    for (const std::string& member : option.members)
      absl::StrAppend(&text, "      ", member, "\n");
  }
  return text;
}

}  // namespace

absl::StatusOr<Exit> SetupCommand(const Flags& flags, Console& console) {
  MISFOLD_ASSIGN_OR_RETURN(TargetSpec spec, ChooseTarget(flags));
  if (const Installable* installable = FindInstallable(spec.name)) {
    MISFOLD_ASSIGN_OR_RETURN(const std::string label,
                             Install(*installable, spec));
    spec = TargetSpec::Parse(label, spec.settings);
  }
  MISFOLD_ASSIGN_OR_RETURN(const OpenedTarget opened, OpenTarget(spec));
  console.out << opened.target->info().label << " is ready\n";
  return Exit::kNothingNew;
}

absl::StatusOr<Exit> TargetsCommand(const Flags& flags, Console& console) {
  if (!flags.targets.empty()) {
    MISFOLD_ASSIGN_OR_RETURN(const TargetSpec spec, ChooseTarget(flags));
    MISFOLD_ASSIGN_OR_RETURN(const OpenedTarget opened, OpenTarget(spec));
    console.out << (spec.name == "sample"
                        ? FaultsText()
                        : OptionsListing(opened.target->info()));
    return Exit::kNothingNew;
  }
  Rows rows = {
      {"sample", "a small compiler of our own (the default)", "built in"}};
  for (const Installable& target : Installables()) {
    const std::vector<std::string> versions = InstalledVersions(target);
    rows.push_back({std::string(target.name), std::string(target.summary),
                    versions.empty()
                        ? absl::StrCat("run: misfold setup ", target.name)
                        : "ready: " + absl::StrJoin(versions, ", ")});
  }
  rows.push_back({"cmd", "a command, run for each graph",
                  "--set run='my-opt {in} -o {out}'"});
  rows.push_back({"worker", "a program that speaks the worker protocol",
                  "--set run='python3 my_worker.py'"});
  console.out << Table(rows)
              << "\n`misfold targets NAME` lists a target's options.\n\n"
              << FaultsText();
  return Exit::kNothingNew;
}

}  // namespace misfold
