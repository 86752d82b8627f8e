#include "dialects/mlir/opt_tool.h"

#include <cstdlib>
#include <cstring>

#include "absl/algorithm/container.h"
#include "absl/strings/match.h"
#include "absl/strings/str_replace.h"
#include "support/cache_folder.h"
#include "support/process.h"
#include "support/status.h"

namespace misfold::mlir {
namespace {

std::vector<std::string> OptTools() {
  const char* chosen = std::getenv("MISFOLD_MLIR_OPT");
  if (chosen != nullptr && *chosen != '\0') return {chosen};
  std::vector<std::string> tools;
  for (const Path& folder : ListFolder(CacheFolder())) {
    if (Exists(folder / "opt")) tools.push_back(folder / "opt");
  }
  absl::c_sort(tools, [](const std::string& a, const std::string& b) {
    return strverscmp(a.c_str(), b.c_str()) > 0;
  });
  tools.insert(tools.end(), {"mlir-opt", "iree-opt", "stablehlo-opt"});
  for (const Path& folder : ListFolder(CacheFolder())) {
    if (Exists(folder / "slow-opt")) tools.push_back(folder / "slow-opt");
  }
  return tools;
}

// Returns Unavailable if the tool is missing, or lacks a dialect of the text.
absl::StatusOr<std::string> AskTool(const std::string& tool, const Path& in,
                                    absl::string_view name, bool has_shardy) {
  const Path out = in.parent_path() / "generic.mlir";
  ProcessGroup group;
  OutputLog log;
  std::vector<std::string> command = {tool, "--mlir-print-op-generic", in, "-o",
                                      out};
  if (has_shardy) command.emplace_back("--allow-unregistered-dialect");
  MISFOLD_ASSIGN_OR_RETURN(
      const pid_t process,
      group.Spawn(command, {log.descriptor(), log.descriptor()}));
  const std::optional<int> status = WaitFor(process, absl::Minutes(5));
  MISFOLD_LIMIT(status, name, ": ", tool, " did not read it in five minutes");
  if (*status == 0) return ReadFile(out);
  const std::string printed =
      absl::StrReplaceAll(log.Take(), {{in.string(), name}});
  const std::string first_line = printed.substr(0, printed.find('\n'));
  if (absl::StrContains(first_line, "not found for custom op") ||
      absl::StrContains(first_line, "unregistered dialect"))
    return absl::UnavailableError(first_line);
  return Invalid(first_line.empty()
                     ? absl::StrCat(name, ": ", DescribeExit(*status))
                     : first_line,
                 " (said by ", tool, ")");
}

}  // namespace

absl::StatusOr<std::string> PrintGenericForm(absl::string_view text,
                                             absl::string_view name) {
  MISFOLD_ASSIGN_OR_RETURN(const TemporaryFolder folder,
                           TemporaryFolder::Create());
  const Path in = folder.path() / "custom.mlir";
  MISFOLD_RETURN_IF_ERROR(WriteFile(in, text, /*durable=*/false));
  absl::Status refusal;
  for (const std::string& tool : OptTools()) {
    absl::StatusOr<std::string> generic =
        AskTool(tool, in, name, absl::StrContains(text, "#sdy."));
    if (generic.ok()) return generic;
    if (!absl::IsUnavailable(generic.status()))
      refusal.Update(generic.status());
  }
  MISFOLD_RETURN_IF_ERROR(refusal);
  return Unsupported(
      "no installed tool can print it in generic form. Have your own tool do "
      "so with --mlir-print-op-generic, name that tool in MISFOLD_MLIR_OPT, or "
      "run `misfold setup tosa` (for TOSA), `misfold setup jax` (for "
      "StableHLO) or `misfold setup litert` (for tfl)");
}

}  // namespace misfold::mlir
