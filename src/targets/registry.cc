#include "targets/registry.h"

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "dialects/list.h"
#include "support/spelling.h"
#include "support/status.h"
#include "targets/command_target.h"
#include "targets/heaps.h"
#include "targets/install.h"
#include "targets/options.h"
#include "targets/sample/compiler.h"
#include "targets/worker_target.h"

namespace misfold {
namespace {

// Settings say how to run a target, and are not stored with a case.
std::optional<std::string> TakeSetting(Options& settings,
                                       absl::string_view name) {
  const auto entry = settings.extract(std::string(name));
  return entry ? std::optional(entry.mapped()) : std::nullopt;
}

absl::StatusOr<ProcessLimits> TakeLimits(Options& settings) {
  ProcessLimits limits;
  if (const auto time = TakeSetting(settings, "timeout")) {
    MISFOLD_REQUIRE(absl::ParseDuration(*time, &limits.time) &&
                        limits.time > absl::ZeroDuration(),
                    "--set timeout takes a time such as 30s, not '", *time,
                    "'");
  }
  if (const auto memory = TakeSetting(settings, "memory_mb")) {
    int megabytes = 0;
    MISFOLD_REQUIRE(absl::SimpleAtoi(*memory, &megabytes) && megabytes > 0,
                    "--set memory_mb takes a positive number, not '", *memory,
                    "'");
    limits.memory_bytes = int64_t{megabytes} << 20;
  }
  return limits;
}

// Lets a user's worker import misfold_worker.
absl::StatusOr<Arguments> WithPythonModule(Arguments command) {
  MISFOLD_ASSIGN_OR_RETURN(
      const Path folder,
      UnpackSources(
          {.files = FilesAt("workers/common/python", EmbeddedFiles())}));
  const char* own_path = std::getenv("PYTHONPATH");
  command.insert(
      command.begin(),
      {"env",
       absl::StrCat("PYTHONPATH=",
                    own_path != nullptr ? absl::StrCat(own_path, ":") : "",
                    folder.string())});
  return command;
}

absl::StatusOr<std::unique_ptr<Target>> StartInstalled(
    const ProductInfo& product, const TargetSpec& spec, Options& settings,
    const ProcessLimits& limits) {
  MISFOLD_ASSIGN_OR_RETURN(Arguments command, WorkerCommand(product, spec));
  // A user's own build may bring a sanitizer's allocator.
  const Arguments fast_heap =
      TakeSetting(settings, product.own_copy) ? Arguments() : FastHeap();
  for (const auto& [name, usual] : product.settings)
    command.push_back(TakeSetting(settings, name).value_or(usual));
  // NumPy's threads would not survive a fork.
  command.insert(command.begin(), "OPENBLAS_NUM_THREADS=1");
  for (const auto& [name, value] : product.environment)
    command.insert(command.begin(), absl::StrCat(name, "=", value));
  const auto start = [name = spec.name, command, limits](
                         Arguments heap, const StopCheck& stop) {
    heap.insert(heap.begin(), "env");
    heap.insert(heap.end(), command.begin(), command.end());
    return StartWorkerTarget(name, std::move(heap),
                             {limits.time, limits.memory_bytes, stop});
  };
  if (product.heap == "fast") return start(fast_heap, limits.stop);
  if (product.heap != "poisoned") return start({}, limits.stop);
  MISFOLD_ASSIGN_OR_RETURN(std::unique_ptr<Target> confirming,
                           start({std::string(kPoisonedHeap)}, limits.stop));
  return WithCopyForBatches(std::move(confirming),
                            std::bind_front(start, fast_heap), limits.stop);
}

std::vector<std::string> TargetNames() {
  std::vector<std::string> names = {"sample", "cmd", "worker"};
  for (const ProductInfo& target : Products()) names.emplace_back(target.name);
  return names;
}

absl::StatusOr<std::unique_ptr<Target>> StartTarget(const TargetSpec& spec,
                                                    Options& settings,
                                                    const StopCheck& stop) {
  MISFOLD_ASSIGN_OR_RETURN(ProcessLimits limits, TakeLimits(settings));
  limits.stop = stop;
  if (spec.name == "sample") {
    MISFOLD_REQUIRE(spec.version.empty(), "sample has no versions");
    return sample::MakeCompiler();
  }
  if (spec.name == "cmd" || spec.name == "worker") {
    const std::optional<std::string> line = TakeSetting(settings, "run");
    MISFOLD_REQUIRE(line, "the target ", spec.name, " needs --set run=COMMAND");
    MISFOLD_ASSIGN_OR_RETURN(Arguments command, SplitCommand(*line));
    const Dialect* dialect = nullptr;
    if (const auto format = TakeSetting(settings, "format")) {
      MISFOLD_ASSIGN_OR_RETURN(dialect, DialectNamed(*format));
    }
    if (spec.name == "cmd")
      return StartCommandTarget(std::move(command), limits,
                                dialect != nullptr ? *dialect : CoreDialect());
    MISFOLD_ASSIGN_OR_RETURN(command, WithPythonModule(std::move(command)));
    return StartWorkerTarget(spec.label(), std::move(command), limits, dialect);
  }
  const ProductInfo* product = FindProduct(spec.name);
  MISFOLD_REQUIRE(product != nullptr, "there is no target '", spec.name, "'",
                  NearestWordHint(spec.name, TargetNames()),
                  "; `misfold targets` lists them");
  const bool is_in_cache = !settings.contains(product->own_copy) &&
                           WorkerCommand(*product, spec).ok();
  absl::StatusOr<std::unique_ptr<Target>> target =
      StartInstalled(*product, spec, settings, limits);
  if (!is_in_cache || !absl::IsUnavailable(target.status())) return target;
  // Without a version, `setup` might take a newer one.
  const std::vector<std::string> versions = InstalledVersions(*product);
  const std::string label = spec.version.empty() && !versions.empty()
                                ? absl::StrCat(spec.name, "@", versions[0])
                                : spec.label();
  return absl::UnavailableError(absl::StrCat(
      absl::StripTrailingAsciiWhitespace(target.status().message()),
      "\nIf its install is damaged, this repairs it:\n  misfold setup ",
      label));
}

}  // namespace

absl::StatusOr<std::string> SetUpTarget(
    const TargetSpec& spec,
    const std::function<void(const std::string&)>& notify) {
  const ProductInfo* product = FindProduct(spec.name);
  if (product == nullptr) return spec.label();
  // Without the user's settings, so that a wrong one is not taken for damage.
  const auto start = [&](const std::string& label) {
    Options none;
    return StartInstalled(*product, TargetSpec::Parse(label), none, {})
        .status();
  };
  return InstallOrRepair(*product, spec, start, notify);
}

absl::StatusOr<OpenedTarget> OpenTarget(const TargetSpec& spec,
                                        const StopCheck& stop) {
  Options settings = spec.settings;
  OpenedTarget opened;
  MISFOLD_ASSIGN_OR_RETURN(opened.target, StartTarget(spec, settings, stop));
  MISFOLD_ASSIGN_OR_RETURN(
      opened.options, CheckOptions(opened.target->info(), std::move(settings)));
  return opened;
}

}  // namespace misfold
