#include "cli/common.h"
#include "support/json.h"

namespace misfold {
namespace {

JsonValue RunsValue(const std::vector<ScriptRun>& runs) {
  constexpr std::array<const char*, 3> kEnds = {"failed", "passed",
                                                "did not start"};
  JsonValue list = JsonValue::List();
  for (const ScriptRun& run : runs)
    list.Append(JsonValue::Object()
                    .Set("format", run.kind.format)
                    .Set("target", run.target)
                    .Set("end", kEnds[static_cast<int>(run.end)])
                    .Set("output", run.output));
  return list;
}

}  // namespace

absl::StatusOr<Exit> ExportCommand(const Flags& flags, Console& console) {
  MISFOLD_ASSIGN_OR_RETURN(const TargetChoice runner, ParseTarget(flags));
  MISFOLD_ASSIGN_OR_RETURN(
      ExportResult exported,
      Session::Export(
          {flags.paths[0], flags.format, runner.label,
           flags.with_weights ? Weights::kInclude : Weights::kRefuse}));
  if (flags.json) {
    MISFOLD_REQUIRE(ValidUtf8(exported.text) == exported.text,
                    "--json cannot hold the bytes of --format ", flags.format);
    exported = {{JsonValue::Object()
                     .Set("text", exported.text)
                     .Set("caveat", exported.caveat)
                     .Set("runs", RunsValue(exported.runs))
                     .Document()}};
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
