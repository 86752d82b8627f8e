#include "cli/common.h"

#include "absl/time/clock.h"
#include "report/campaign_report.h"
#include "support/files.h"

namespace misfold {
namespace {

constexpr absl::Duration kLogInterval = absl::Seconds(10);

}  // namespace

absl::StatusOr<Options> ParseSettings(const Flags& flags) {
  Options settings;
  for (const std::string& setting : flags.settings) {
    const size_t equals = setting.find('=');
    MISFOLD_REQUIRE(equals != std::string::npos && equals > 0,
                    "--set takes KEY=VALUE, not '", setting, "'");
    MISFOLD_REQUIRE(
        settings.emplace(setting.substr(0, equals), setting.substr(equals + 1))
            .second,
        "--set ", setting.substr(0, equals),
        " is given twice; a list is written with commas");
  }
  return settings;
}

absl::StatusOr<TargetSpec> ChooseTarget(const Flags& flags,
                                        const std::string& otherwise) {
  MISFOLD_REQUIRE(flags.targets.size() <= 1, "this command takes one --target");
  MISFOLD_ASSIGN_OR_RETURN(Options settings, ParseSettings(flags));
  const std::string fallback = otherwise.empty() ? "sample" : otherwise;
  return TargetSpec::Parse(flags.targets.empty() ? fallback : flags.targets[0],
                           std::move(settings));
}

std::function<void(const std::string&)> Warner(Console& console) {
  return [&console](const std::string& message) {
    console.err << "misfold: " << message << "\n";
  };
}

std::function<bool()> CatchInterrupts(Console& console) {
  const volatile std::sig_atomic_t* flag = console.catch_interrupts != nullptr
                                               ? console.catch_interrupts()
                                               : nullptr;
  return [flag] { return flag != nullptr && *flag != 0; };
}

StopCheck StopWhen(std::function<bool()> interrupted) {
  return [interrupted = std::move(interrupted)] {
    return interrupted() ? Stop::kNow : Stop::kNo;
  };
}

absl::StatusOr<Exit> ReportCampaign(const Path& out,
                                    const CampaignResult& result,
                                    Console& console) {
  absl::c_for_each(result.warnings, Warner(console));
  MISFOLD_RETURN_IF_ERROR(WriteCiReports(out, result));
  console.out << CampaignText(out, result);
  if (!result.findings.empty()) return Exit::kFinding;
  return IsInconclusive(result) ? Exit::kNotJudged : Exit::kNothingNew;
}

absl::Status WriteOutput(const std::string& path, absl::string_view bytes,
                         Console& console) {
  if (!IsStandardOutput(path)) return WriteThroughLinks(path, bytes);
  console.out << bytes;
  return absl::OkStatus();
}

ProgressLine::ProgressLine(Console& console)
    : console_(console), next_log_line_(absl::Now() + kLogInterval / 5) {}

void ProgressLine::Show(const std::string& text) {
  if (console_.err_is_terminal) {
    console_.err << "\r" << text << "\x1b[K" << std::flush;
    on_screen_ = true;
  } else if (absl::Now() >= next_log_line_) {
    console_.err << text << "\n";
    next_log_line_ = absl::Now() + kLogInterval;
  }
}

void ProgressLine::Clear() {
  if (std::exchange(on_screen_, false))
    console_.err << "\r\x1b[K" << std::flush;
}

}  // namespace misfold
