#include "cli/common.h"

#include "report/campaign_report.h"
#include "support/files.h"

namespace misfold {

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

absl::StatusOr<TargetChoice> ParseTarget(const Flags& flags) {
  MISFOLD_REQUIRE(flags.targets.size() <= 1, "this command takes one --target");
  TargetChoice choice = {flags.targets.empty() ? "" : flags.targets[0]};
  MISFOLD_ASSIGN_OR_RETURN(choice.settings, ParseSettings(flags));
  return choice;
}

Exit ReportCampaign(const Path& out, const CampaignResult& result,
                    Console& console) {
  console.out << Wrapped(CampaignText(out, result, console.width),
                         console.width);
  if (!result.findings.empty()) return Exit::kFinding;
  return IsInconclusive(result) ? Exit::kNotJudged : Exit::kNothingNew;
}

absl::Status WriteOutput(const std::string& path, absl::string_view bytes,
                         Console& console) {
  if (!IsStandardOutput(path)) return WriteThroughLinks(path, bytes);
  console.out << bytes;
  return absl::OkStatus();
}

}  // namespace misfold
