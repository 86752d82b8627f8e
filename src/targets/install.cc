#include "targets/install.h"

#include <unistd.h>

#include <cstdlib>
#include <cstring>

#include "absl/strings/match.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "support/random.h"
#include "support/status.h"
#include "targets/embedded.h"

namespace misfold {
namespace {

constexpr std::array<Installable, 7> kInstallables = {{
    {"xla", "XLA's passes, linked directly", "targets/xla/worker/", "prefix"},
    {"jax", "XLA's whole pipeline, through jaxlib", "targets/python/worker/",
     "python", "jax_worker.py", "jaxlib"},
    {"onnxruntime", "ONNX Runtime's optimization levels and CPU kernels",
     "targets/python/worker/", "python", "onnxruntime_worker.py", "numpy"},
    {"onnxsim", "ONNX Simplifier", "targets/python/worker/", "python",
     "onnx_worker.py", "onnxruntime"},
    {"onnxoptimizer", "ONNX Optimizer", "targets/python/worker/", "python",
     "onnx_worker.py", "onnx"},
    {"onnxslim", "OnnxSlim", "targets/python/worker/", "python",
     "onnx_worker.py", "onnxruntime"},
    {"onnxscript", "ONNX Script's optimizer", "targets/python/worker/",
     "python", "onnx_worker.py", "onnx"},
}};

bool BelongsTo(const Installable& target, const EmbeddedFile& file) {
  return absl::StartsWith(file.path, target.folder) ||
         !absl::StrContains(file.path, "/worker/");
}

// A worker's name tells which sources it was made from.
std::string WorkerName(const Installable& target) {
  uint64_t hash = 0;
  for (const EmbeddedFile& file : EmbeddedFiles()) {
    if (BelongsTo(target, file)) hash = Mix(hash, StableHash(file.text));
  }
  return absl::StrCat("worker-", absl::Hex(hash & 0xffffffff, absl::kZeroPad8));
}

// The user's own copy, or empty.
std::string OwnCopy(const Installable& target, const TargetSpec& spec) {
  const auto found = spec.settings.find(std::string(target.own_copy));
  if (found == spec.settings.end()) return "";
  std::error_code ignored;
  const bool is_on_path =
      !absl::StrContains(found->second, '/') && !Exists(found->second);
  return is_on_path ? found->second
                    : std::filesystem::absolute(found->second, ignored)
                          .lexically_normal()
                          .string();
}

Path FolderOf(const Installable& target, absl::string_view version,
              absl::string_view own_copy) {
  if (!own_copy.empty())
    return CacheFolder() /
           absl::StrCat(target.name, "-own-",
                        absl::Hex(StableHash(own_copy) & 0xffffffff));
  return CacheFolder() / absl::StrCat(target.name, "@", version);
}

absl::Status CheckVersion(const std::string& version) {
  const bool plain = absl::c_all_of(version, [](char c) {
    return absl::ascii_isalnum(c) || c == '.' || c == '+';
  });
  MISFOLD_REQUIRE(plain && (version.empty() || absl::ascii_isdigit(version[0])),
                  "'", version, "' is not a version, such as 2.19.1");
  return absl::OkStatus();
}

}  // namespace

TargetSpec TargetSpec::Parse(absl::string_view label, Options settings) {
  const std::pair<std::string, std::string> parts =
      absl::StrSplit(label, absl::MaxSplits('@', 1));
  return {parts.first, parts.second, std::move(settings)};
}

absl::Span<const Installable> Installables() { return kInstallables; }

const Installable* FindInstallable(absl::string_view name) {
  const auto* found = absl::c_find_if(
      kInstallables,
      [&](const Installable& target) { return target.name == name; });
  return found == kInstallables.end() ? nullptr : found;
}

Path CacheFolder() {
  const auto variable = [](const char* name) {
    const char* value = std::getenv(name);
    return Path(value != nullptr ? value : "");
  };
  if (!variable("MISFOLD_CACHE").empty())
    return std::filesystem::absolute(variable("MISFOLD_CACHE"));
  return (variable("XDG_CACHE_HOME").empty() ? variable("HOME") / ".cache"
                                             : variable("XDG_CACHE_HOME")) /
         "misfold";
}

std::vector<std::string> InstalledVersions(const Installable& target) {
  std::vector<std::string> versions;
  for (const Path& folder : ListFolder(CacheFolder())) {
    const TargetSpec spec = TargetSpec::Parse(folder.filename().string());
    if (spec.name == target.name && Exists(folder / WorkerName(target)))
      versions.push_back(spec.version);
  }
  absl::c_sort(versions, [](const std::string& a, const std::string& b) {
    return strverscmp(a.c_str(), b.c_str()) > 0;
  });
  return versions;
}

absl::StatusOr<std::string> Install(const Installable& target,
                                    const TargetSpec& spec) {
  MISFOLD_RETURN_IF_ERROR(CheckVersion(spec.version));
  const std::string own_copy = OwnCopy(target, spec);
  const Path folder = own_copy.empty() && spec.version.empty()
                          ? Path()
                          : FolderOf(target, spec.version, own_copy);
  // A user's own copy may have been built again since.
  if (!own_copy.empty() || folder.empty() ||
      !Exists(folder / WorkerName(target))) {
    MISFOLD_ASSIGN_OR_RETURN(
        const Descriptor lock,
        LockFolder(CacheFolder() / absl::StrCat(".setup-", target.name)));
    MISFOLD_ASSIGN_OR_RETURN(const Path sources, UnpackSources(target));
    ProcessGroup group;
    const Path script = sources / "setup.sh";
    MISFOLD_ASSIGN_OR_RETURN(
        const pid_t process,
        group.Spawn({"bash", script, CacheFolder(), WorkerName(target),
                     spec.version, own_copy, folder, std::string(target.name),
                     std::string(target.script), std::string(target.packages)},
                    {STDERR_FILENO, STDERR_FILENO}));
    const int status = WaitFor(process, absl::InfiniteDuration()).value_or(0);
    if (status != 0)
      return absl::UnavailableError(absl::StrCat(
          "setting up ", spec.label(), " failed with ", DescribeExit(status)));
  }
  if (!folder.empty()) return spec.label();
  const std::vector<std::string> versions = InstalledVersions(target);
  return versions.empty() ? spec.label()
                          : absl::StrCat(target.name, "@", versions[0]);
}

absl::StatusOr<Arguments> WorkerCommand(const Installable& target,
                                        const TargetSpec& spec) {
  MISFOLD_RETURN_IF_ERROR(CheckVersion(spec.version));
  const std::string own_copy = OwnCopy(target, spec);
  if (!own_copy.empty() && !target.script.empty()) {
    // Nothing to download or build, so nothing to set up.
    MISFOLD_ASSIGN_OR_RETURN(const Path folder, UnpackSources(target));
    return Arguments{own_copy, folder / std::string(target.script)};
  }
  const std::vector<std::string> versions = InstalledVersions(target);
  const Path worker =
      FolderOf(target,
               spec.version.empty() && !versions.empty() ? versions[0]
                                                         : spec.version,
               own_copy) /
      WorkerName(target);
  if (Exists(worker)) return Arguments{worker};
  return absl::UnavailableError(absl::StrCat(
      spec.label(), " is not set up for this misfold. Run:\n  misfold setup ",
      spec.label(),
      own_copy.empty()
          ? ""
          : absl::StrCat(" --set ", ShellQuote(absl::StrCat(target.own_copy,
                                                            "=", own_copy)))));
}

absl::StatusOr<Path> UnpackSources(const Installable& target) {
  const Path root = CacheFolder() / "sources" / WorkerName(target);
  for (const EmbeddedFile& file : EmbeddedFiles()) {
    const Path path = root / std::string(file.path);
    if (!BelongsTo(target, file) || Exists(path)) continue;
    MISFOLD_RETURN_IF_ERROR(MakeFolder(path.parent_path()));
    MISFOLD_RETURN_IF_ERROR(WriteFile(path, file.text));
  }
  return root / std::string(target.folder);
}

}  // namespace misfold
