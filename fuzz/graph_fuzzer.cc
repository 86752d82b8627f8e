// Fuzzes a target with structure-aware mutation. MISFOLD_TARGET names it (by
// default sample), and MISFOLD_SET holds its options, as "KEY=VALUE KEY=VALUE".

#include <array>
#include <cstdlib>
#include <iostream>

#include "absl/strings/str_split.h"
#include "embed/libfuzzer.h"
#include "support/process.h"

namespace {

// libFuzzer finds these by their section.
[[gnu::used,
  gnu::section("__libfuzzer_extra_counters")]] std::array<uint8_t, 1 << 14>
    rewrite_counters;

misfold::OpenedTarget OpenChosenTarget() {
  const char* label = std::getenv("MISFOLD_TARGET");
  const char* settings = std::getenv("MISFOLD_SET");
  misfold::TargetSpec spec =
      misfold::TargetSpec::Parse(label != nullptr ? label : "sample");
  for (const std::string& setting :
       misfold::SplitCommand(settings != nullptr ? settings : "")
           .value_or(misfold::Arguments())) {
    spec.settings.insert(std::pair<std::string, std::string>(
        absl::StrSplit(setting, absl::MaxSplits('=', 1))));
  }
  absl::StatusOr<misfold::OpenedTarget> opened = misfold::OpenTarget(spec);
  if (!opened.ok()) {
    std::cerr << opened.status().message() << "\n";
    std::_Exit(2);
  }
  return *std::move(opened);
}

}  // namespace

MISFOLD_FUZZ_TARGET(OpenChosenTarget(), absl::MakeSpan(rewrite_counters))
