#include "targets/install.h"

#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "absl/strings/match.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "support/random.h"
#include "support/status.h"

namespace misfold {
namespace {

bool IsOfWorker(absl::string_view file) {
  return !absl::StartsWith(file, "reproducer");
}

// A worker's name tells which sources it was made from.
std::string WorkerName(const ProductInfo& target) {
  uint64_t hash = 0;
  for (const auto& [name, text] : target.files) {
    if (IsOfWorker(name)) hash = Mix(hash, StableHash(text));
  }
  return absl::StrCat("worker-", absl::Hex(hash & 0xffffffff, absl::kZeroPad8));
}

// The user's own copy, or empty.
std::string OwnCopy(const ProductInfo& target, const TargetSpec& spec) {
  const auto found = spec.settings.find(target.own_copy);
  if (found == spec.settings.end()) return "";
  std::error_code ignored;
  const bool is_on_path =
      !absl::StrContains(found->second, '/') && !Exists(found->second);
  return is_on_path ? found->second
                    : std::filesystem::absolute(found->second, ignored)
                          .lexically_normal()
                          .string();
}

Path FolderOf(const ProductInfo& target, absl::string_view version,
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

// The versions whose folder in the cache holds `file`, newest first.
std::vector<std::string> VersionsWith(const ProductInfo& target,
                                      const std::string& file) {
  std::vector<std::string> versions;
  for (const Path& folder : ListFolder(CacheFolder())) {
    const TargetSpec spec = TargetSpec::Parse(folder.filename().string());
    if (spec.name == target.name && Exists(folder / file))
      versions.push_back(spec.version);
  }
  absl::c_sort(versions, [](const std::string& a, const std::string& b) {
    return strverscmp(a.c_str(), b.c_str()) > 0;
  });
  return versions;
}

Path SetupFolder(const ProductInfo& target) {
  return CacheFolder() / absl::StrCat(".setup-", target.name);
}

// The caller holds the lock on the SetupFolder.
absl::Status RunSetupScript(const ProductInfo& target, const TargetSpec& spec) {
  const std::string own_copy = OwnCopy(target, spec);
  const Path folder = own_copy.empty() && spec.version.empty()
                          ? Path()
                          : FolderOf(target, spec.version, own_copy);
  MISFOLD_ASSIGN_OR_RETURN(const Path sources, UnpackSources(target));
  Arguments command = {"bash",        sources / "setup.sh",
                       CacheFolder(), WorkerName(target),
                       spec.version,  own_copy,
                       folder,        target.name};
  absl::c_copy(target.packages, std::back_inserter(command));
  ProcessGroup group;
  MISFOLD_ASSIGN_OR_RETURN(
      const pid_t process,
      group.Spawn(command, {STDERR_FILENO, STDERR_FILENO}));
  const int status = WaitFor(process, absl::InfiniteDuration()).value_or(0);
  if (status == 0) return absl::OkStatus();
  return absl::UnavailableError(absl::StrCat(
      "setting up ", spec.label(), " failed with ", DescribeExit(status)));
}

// Runs the script without `part` of an install, so that it makes that again.
// If it does not, the old part comes back: the fault may be a missing compiler
// or network, and a download is large.
absl::Status Remake(const ProductInfo& target, const TargetSpec& spec,
                    const Path& part) {
  MISFOLD_ASSIGN_OR_RETURN(const Descriptor lock,
                           LockFolder(SetupFolder(target)));
  RemoveUnfinished(SetupFolder(target));
  MISFOLD_ASSIGN_OR_RETURN(const TemporaryFolder aside,
                           TemporaryFolder::Create(SetupFolder(target)));
  const Path old = aside.path() / "old";
  if (std::rename(part.c_str(), old.c_str()) != 0)
    return FileError("replace", part);
  absl::Status status = RunSetupScript(target, spec);
  if (status.ok() && Exists(part)) return status;
  std::error_code ignored;
  std::filesystem::remove_all(part, ignored);
  if (std::rename(old.c_str(), part.c_str()) != 0)
    status.Update(FileError("restore", part));
  return status;
}

}  // namespace

TargetSpec TargetSpec::Parse(absl::string_view label, Options settings) {
  const std::pair<std::string, std::string> parts =
      absl::StrSplit(label, absl::MaxSplits('@', 1));
  return {parts.first, parts.second, std::move(settings)};
}

std::vector<std::string> InstalledVersions(const ProductInfo& target) {
  return VersionsWith(target, WorkerName(target));
}

absl::StatusOr<std::string> Install(const ProductInfo& target,
                                    const TargetSpec& spec) {
  MISFOLD_RETURN_IF_ERROR(CheckVersion(spec.version));
  // A user's own copy may have been built again since.
  const bool is_own = !OwnCopy(target, spec).empty();
  if (is_own || spec.version.empty() ||
      !Exists(FolderOf(target, spec.version, "") / WorkerName(target))) {
    MISFOLD_ASSIGN_OR_RETURN(const Descriptor lock,
                             LockFolder(SetupFolder(target)));
    RemoveUnfinished(SetupFolder(target));
    MISFOLD_RETURN_IF_ERROR(RunSetupScript(target, spec));
  }
  const std::vector<std::string> versions = InstalledVersions(target);
  return is_own || !spec.version.empty() || versions.empty()
             ? spec.label()
             : absl::StrCat(target.name, "@", versions[0]);
}

absl::StatusOr<std::string> InstallOrRepair(
    const ProductInfo& target, const TargetSpec& spec,
    const std::function<absl::Status(const std::string& label)>& start,
    const std::function<void(const std::string&)>& notify) {
  if (!OwnCopy(target, spec).empty()) return Install(target, spec);
  // The scripts leave this file once a download is complete. One from this very
  // run is not worth repeating.
  const std::vector<std::string> fetched = VersionsWith(target, "fetched");
  const std::vector<std::string> installed = InstalledVersions(target);
  const auto folder_of = [&](const std::string& version) {
    return FolderOf(target, version, "");
  };

  absl::StatusOr<std::string> label = Install(target, spec);
  if (absl::IsUnavailable(label.status()) && !fetched.empty()) {
    // The worker could not be built, perhaps of a damaged download.
    const std::string& version =
        spec.version.empty() ? fetched[0] : spec.version;
    if (!absl::c_linear_search(fetched, version) ||
        absl::c_linear_search(installed, version))
      return label;
    notify(absl::StrCat(label.status().message(), "; fetching it again"));
    MISFOLD_RETURN_IF_ERROR(Remake(target, spec, folder_of(version)));
    return Install(target, spec);
  }
  if (!label.ok()) return label;

  const TargetSpec exact = TargetSpec::Parse(*label);
  const Path folder = folder_of(exact.version);
  absl::Status status = start(*label);
  if (!status.ok() && absl::c_linear_search(installed, exact.version)) {
    notify(*label + " does not start; making its worker again");
    status = Remake(target, exact, folder / WorkerName(target));
    if (status.ok()) status = start(*label);
  }
  if (absl::IsUnavailable(status) &&
      absl::c_linear_search(fetched, exact.version)) {
    notify(*label + " does not start; fetching it again");
    status = Remake(target, exact, folder);
    if (status.ok()) status = start(*label);
  }
  MISFOLD_RETURN_IF_ERROR(status);
  return label;
}

absl::StatusOr<Arguments> WorkerCommand(const ProductInfo& target,
                                        const TargetSpec& spec) {
  MISFOLD_RETURN_IF_ERROR(CheckVersion(spec.version));
  const std::string own_copy = OwnCopy(target, spec);
  if (!own_copy.empty() && target.own_copy == "python") {
    // Nothing to download or build, so nothing to set up.
    MISFOLD_ASSIGN_OR_RETURN(const Path folder, UnpackSources(target));
    return Arguments{own_copy, folder / (target.name + "_worker.py")};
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

absl::StatusOr<Path> UnpackSources(const ProductInfo& target) {
  const Path folder = CacheFolder() / "sources" / WorkerName(target);
  for (const auto& [name, text] : target.files) {
    if (!IsOfWorker(name) || ReadFile(folder / name).value_or("") == text)
      continue;
    MISFOLD_RETURN_IF_ERROR(MakeFolder(folder));
    MISFOLD_RETURN_IF_ERROR(WriteFile(folder / name, text));
  }
  return folder;
}

}  // namespace misfold
