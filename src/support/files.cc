#include "support/files.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/time/clock.h"
#include "support/status.h"

namespace misfold {
namespace {

constexpr absl::string_view kUnfinishedPrefix = ".misfold-unfinished-";

bool WriteAll(const Descriptor& file, absl::string_view bytes) {
  bool ok = file.number() >= 0;
  while (ok && !bytes.empty()) {
    const ssize_t count = write(file.number(), bytes.data(), bytes.size());
    ok = count >= 0;
    if (ok) bytes.remove_prefix(count);
  }
  return ok;
}

}  // namespace

absl::Status FileError(absl::string_view action, const Path& path) {
  return Invalid("cannot ", action, " ", path.string(), ": ",
                 std::generic_category().message(errno));
}

std::string NameOf(const Path& path) {
  return IsStandardStream(path) ? "<stdin>" : path.string();
}

absl::StatusOr<std::string> ReadFile(const Path& path) {
  const Descriptor file(IsStandardStream(path)
                            ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                            : open(path.c_str(), O_RDONLY | O_CLOEXEC));
  struct stat facts {};
  if (file.number() < 0 || fstat(file.number(), &facts) != 0)
    return FileError("read", NameOf(path));
  std::string bytes;
  if (facts.st_size <= kMaxFileBytes) bytes.reserve(facts.st_size);
  std::array<char, 1 << 16> block;
  while (true) {
    MISFOLD_LIMIT(
        std::max<int64_t>(facts.st_size, std::ssize(bytes)) <= kMaxFileBytes,
        NameOf(path), " is beyond the limit of ", kMaxFileBytes, " bytes");
    const ssize_t count = read(file.number(), block.data(), block.size());
    if (count < 0) return FileError("read", NameOf(path));
    if (count == 0) return bytes;
    bytes.append(block.data(), count);
  }
}

absl::Status WriteFile(const Path& path, absl::string_view bytes,
                       bool durable) {
  // A device or a pipe is written to, not replaced.
  std::error_code ignored;
  const bool in_place = std::filesystem::is_other(path, ignored);
  const Path unfinished =
      in_place
          ? path
          : path.parent_path() / absl::StrCat(kUnfinishedPrefix, gettid(), "-",
                                              absl::GetCurrentTimeNanos());
  const Descriptor file(
      open(unfinished.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666));
  if (WriteAll(file, bytes) &&
      (in_place || ((!durable || fsync(file.number()) == 0) &&
                    rename(unfinished.c_str(), path.c_str()) == 0)))
    return absl::OkStatus();
  absl::Status error = FileError("write", path);
  if (!in_place) unlink(unfinished.c_str());
  return error;
}

absl::Status WriteThroughLinks(const Path& path, absl::string_view bytes) {
  constexpr int kMostLinks = 40;  // As in Linux.
  std::error_code ignored;
  Path file = path;
  for (int links = 0; std::filesystem::is_symlink(file, ignored); ++links) {
    MISFOLD_REQUIRE(links < kMostLinks, "cannot write ", path.string(),
                    ": its symbolic links go round in a circle");
    const Path folder = std::filesystem::canonical(
        std::filesystem::absolute(file, ignored).parent_path(), ignored);
    // As /dev/fd/3 does, it stands for a file that the shell has opened.
    if (absl::StartsWith(folder.native(), "/proc/")) {
      const Descriptor opened(
          open(file.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC));
      return WriteAll(opened, bytes) ? absl::OkStatus()
                                     : FileError("write", path);
    }
    file = folder / std::filesystem::read_symlink(file, ignored);
  }
  return WriteFile(file, bytes);
}

bool IsStandardOutput(const Path& path) {
  struct stat named {};
  struct stat output {};
  return IsStandardStream(path) ||
         (stat(path.c_str(), &named) == 0 &&
          fstat(STDOUT_FILENO, &output) == 0 && named.st_dev == output.st_dev &&
          named.st_ino == output.st_ino);
}

absl::Status MakeFolder(const Path& path) {
  std::error_code error;
  std::filesystem::create_directories(path, error);
  MISFOLD_REQUIRE(!error, "cannot create ", path.string(), ": ",
                  error.message());
  return absl::OkStatus();
}

std::string Extension(const Path& path) {
  return absl::AsciiStrToLower(path.extension().string());
}

bool Exists(const Path& path) { return access(path.c_str(), F_OK) == 0; }

bool IsFolder(const Path& path) {
  return !IsStandardStream(path) && Exists(path / ".");
}

std::vector<Path> ListFolder(const Path& folder) {
  std::vector<Path> entries;
  std::error_code error;
  for (const auto& entry : std::filesystem::directory_iterator(folder, error)) {
    if (!absl::StartsWith(entry.path().filename().string(), "."))
      entries.push_back(entry.path());
  }
  std::sort(entries.begin(), entries.end());
  return entries;
}

absl::StatusOr<TemporaryFolder> TemporaryFolder::Create(const Path& parent) {
  std::error_code error;
  const Path place =
      parent.empty() ? std::filesystem::temp_directory_path(error) : parent;
  std::string name = place / absl::StrCat(kUnfinishedPrefix, "XXXXXX");
  if (mkdtemp(name.data()) == nullptr)
    return FileError("create a folder in", place);
  return TemporaryFolder(name);
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  if (!path_.empty()) std::filesystem::remove_all(path_, ignored);
}

Descriptor::~Descriptor() {
  if (number_ >= 0) close(number_);
}

void RemoveUnfinished(const Path& folder) {
  std::error_code ignored;
  for (const auto& entry :
       std::filesystem::directory_iterator(folder, ignored)) {
    if (absl::StartsWith(entry.path().filename().string(), kUnfinishedPrefix))
      std::filesystem::remove_all(entry.path(), ignored);
  }
}

absl::StatusOr<Descriptor> LockFolder(const Path& folder) {
  MISFOLD_RETURN_IF_ERROR(MakeFolder(folder));
  Descriptor lock(
      open((folder / ".lock").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666));
  if (lock.number() < 0) return FileError("write to", folder);
  if (flock(lock.number(), LOCK_EX | LOCK_NB) != 0) {
    MISFOLD_REQUIRE(errno != EWOULDBLOCK, "another misfold is writing to ",
                    folder.string(),
                    "; give each its own --out, and merge them afterwards");
    return FileError("lock", folder);
  }
  return lock;
}

}  // namespace misfold
