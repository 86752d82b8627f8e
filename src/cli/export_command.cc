#include "cli/common.h"
#include "export/issue.h"
#include "export/publication.h"
#include "findings/store.h"
#include "support/json.h"

namespace misfold {
namespace {

absl::StatusOr<Exported> RunExport(const Finding& finding, const Flags& flags,
                                   JsonValue& runs_json) {
  MISFOLD_ASSIGN_OR_RETURN(const TargetChoice runner, ParseTarget(flags));
  const Weights weights =
      flags.with_weights ? Weights::kInclude : Weights::kRefuse;
  if (flags.format != "issue") {
    MISFOLD_REQUIRE(runner.label.empty(),
                    "only --format issue takes a --target");
    return Export(finding, flags.format, weights);
  }
  MISFOLD_ASSIGN_OR_RETURN(const Publication publication,
                           Publication::Of(finding, weights));
  MISFOLD_ASSIGN_OR_RETURN(const Reproducer reproducer,
                           Reproducer::Of(publication.finding));
  MISFOLD_ASSIGN_OR_RETURN(const std::vector<ScriptRun> runs,
                           RunScripts(publication.finding, runner.label));
  MISFOLD_REQUIRE(runner.label.empty() || !runs.empty(), runner.label,
                  " is not set up, or cannot run a script for ", finding.id);
  constexpr std::array<const char*, 3> kEnds = {"failed", "passed",
                                                "did not start"};
  for (const ScriptRun& run : runs)
    runs_json.Append(std::move(JsonValue::Object()
                                   .Set("format", run.kind.format)
                                   .Set("target", run.target)
                                   .Set("end", kEnds[static_cast<int>(run.end)])
                                   .Set("output", run.output)));
  return publication.WithCaveat(IssueWithRuns(reproducer, runs));
}

}  // namespace

absl::StatusOr<Exit> ExportCommand(const Flags& flags, Console& console) {
  MISFOLD_ASSIGN_OR_RETURN(const Finding finding, ReadFinding(flags.paths[0]));
  JsonValue runs = JsonValue::List();
  MISFOLD_ASSIGN_OR_RETURN(Exported exported, RunExport(finding, flags, runs));
  if (flags.json) {
    MISFOLD_REQUIRE(ValidUtf8(exported.text) == exported.text,
                    "--json cannot hold the bytes of --format ", flags.format);
    exported = {JsonValue::Object()
                    .Set("text", exported.text)
                    .Set("caveat", exported.caveat)
                    .Set("runs", std::move(runs))
                    .Document()};
  }
  if (!exported.caveat.empty())
    console.err << "misfold: " << exported.caveat << "\n";
  const std::string out = flags.out.empty() ? "-" : flags.out;
  MISFOLD_RETURN_IF_ERROR(WriteOutput(out, exported.text, console));
  // A stream has no place beside it.
  std::error_code ignored;
  if (!exported.input_literals.empty() && !IsStandardOutput(out) &&
      Path(out).parent_path() != "/dev" &&
      Path(out).parent_path() != "/dev/fd" &&
      std::filesystem::is_regular_file(out, ignored))
    MISFOLD_RETURN_IF_ERROR(WriteThroughLinks(
        absl::StrCat(out, kInputLiteralsSuffix), exported.input_literals));
  return Exit::kNothingNew;
}

}  // namespace misfold
