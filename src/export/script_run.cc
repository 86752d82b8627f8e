#include "export/script_run.h"

#include <sys/wait.h>

#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "export/reproducer.h"
#include "support/status.h"
#include "targets/install.h"

namespace misfold {
namespace {

// The version that gave the finding comes first, and then the newest.
std::vector<std::string> InstallsFor(const ScriptKind& kind,
                                     const Finding& finding,
                                     const TargetSpec& only) {
  std::vector<std::string> labels;
  if (!only.name.empty() && only.name != kind.runner) return labels;
  for (const std::string& version :
       InstalledVersions(*FindProduct(kind.runner))) {
    if (only.version.empty() || only.version == version)
      labels.push_back(absl::StrCat(kind.runner, "@", version));
  }
  absl::c_stable_partition(labels, [&](const std::string& label) {
    return label == finding.target;
  });
  return labels;
}

// A script that lacks a module, or is itself wrong, fails for no defect.
bool CouldNotStart(int wait_status, absl::string_view output) {
  const int status = WIFEXITED(wait_status) ? WEXITSTATUS(wait_status) : 0;
  return (status >= 125 && status <= 127) ||
         absl::c_any_of(
             std::array{"\nModuleNotFoundError:", "\nImportError:",
                        "\nSyntaxError:", "\nNameError:"},
             [&](const char* sign) { return absl::StrContains(output, sign); });
}

// An error on the way to the comparison does not show a wrong result. These are
// the words of our own checks, GoogleTest's, PyTorch's and ONNX's on a shape.
bool ShowsKind(Kind kind, absl::string_view output) {
  return (kind != Kind::kWrongValue && kind != Kind::kWrongShape) ||
         absl::c_any_of(
             std::array{": expected ", ": Failure\n", "\nAssertionError:",
                        "Inferred shape and existing shape differ"},
             [&](const char* sign) { return absl::StrContains(output, sign); });
}

absl::Status RunScript(const std::string& script, Kind kind, ScriptRun& run) {
  const bool may_hang = kind == Kind::kHang;
  MISFOLD_ASSIGN_OR_RETURN(const TemporaryFolder folder,
                           TemporaryFolder::Create());
  MISFOLD_RETURN_IF_ERROR(
      WriteFile(folder.path() / run.kind.file, script, /*durable=*/false));
  const std::string install =
      std::filesystem::absolute(CacheFolder() / run.target);
  OutputLog log;
  ProcessGroup group;
  MISFOLD_ASSIGN_OR_RETURN(
      const pid_t process,
      group.Spawn({"bash", "-c",
                   absl::StrCat(R"(ulimit -c 0; cd "$2" || exit 125; )",
                                run.kind.command),
                   "bash", install, folder.path()},
                  {log.descriptor(), log.descriptor()}));
  const absl::Duration patience = absl::Minutes(may_hang ? 2 : 10);
  const std::optional<int> status = WaitFor(process, patience);
  const std::string printed = absl::StrReplaceAll(
      log.Take(), {{folder.path().string() + "/", ""}, {install + "/", ""}});
  if (status == 0) {
    run.end = ScriptRun::End::kPassed;
  } else if (status
                 ? !CouldNotStart(*status, printed) && ShowsKind(kind, printed)
                 : may_hang) {
    run.end = ScriptRun::End::kFailed;
  }
  constexpr size_t kKeptLines = 12;
  const std::vector<absl::string_view> lines =
      absl::StrSplit(printed, '\n', absl::SkipWhitespace());
  run.output = absl::StrCat(
      absl::StrJoin(
          absl::MakeConstSpan(lines).last(std::min(lines.size(), kKeptLines)),
          "\n"),
      lines.empty() ? "[" : "\n[",
      status ? DescribeExit(*status)
             : "stopped after " + absl::FormatDuration(patience),
      "]");
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<std::vector<ScriptRun>> RunScripts(const Finding& finding,
                                                  const std::string& only) {
  std::vector<ScriptRun> runs;
  const ProductInfo product = ProductOf(TargetSpec::Parse(finding.target).name);
  for (const ScriptKind& kind : product.scripts) {
    const absl::StatusOr<Exported> script = WriteExport(finding, kind.format);
    if (!script.ok() || script->has_placeholder) continue;
    for (std::string& label :
         InstallsFor(kind, finding, TargetSpec::Parse(only))) {
      ScriptRun& run = runs.emplace_back(ScriptRun{kind, std::move(label)});
      MISFOLD_RETURN_IF_ERROR(
          RunScript(script->text, finding.verdict.kind, run));
      if (run.end == ScriptRun::End::kFailed) return runs;
    }
  }
  return runs;
}

}  // namespace misfold
