// Reading files, and writing them atomically.

#ifndef MISFOLD_SUPPORT_FILES_H_
#define MISFOLD_SUPPORT_FILES_H_

#include <filesystem>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

namespace misfold {

using Path = std::filesystem::path;

inline constexpr int64_t kMaxFileBytes = int64_t{1} << 30;

// Whether it is "-", which stands for standard input or output.
inline bool IsStandardStream(const Path& path) { return path.native() == "-"; }
// What a message calls a file that is read.
std::string NameOf(const Path& path);

absl::StatusOr<std::string> ReadFile(const Path& path);

// Writes a hidden file beside `path` and renames it. With `durable`, the bytes
// reach the disk first.
absl::Status WriteFile(const Path& path, absl::string_view bytes,
                       bool durable = true);

// For a file that the user names as an output: a symbolic link stays, and the
// file that it leads to is written.
absl::Status WriteThroughLinks(const Path& path, absl::string_view bytes);

// Whether it is "-", or another name of standard output such as /dev/stdout.
bool IsStandardOutput(const Path& path);

absl::Status MakeFolder(const Path& path);
// In lower case, with its dot.
std::string Extension(const Path& path);
bool Exists(const Path& path);
bool IsFolder(const Path& path);
// The entries that are not hidden, by name. Empty if there is no such folder.
std::vector<Path> ListFolder(const Path& folder);

// An error from errno, as "cannot ACTION PATH: cause".
absl::Status FileError(absl::string_view action, const Path& path);

// A new hidden folder that is removed with this object, unless it was renamed.
class TemporaryFolder {
 public:
  // In the system's folder for such things if `parent` is empty.
  static absl::StatusOr<TemporaryFolder> Create(const Path& parent = {});
  TemporaryFolder(TemporaryFolder&& other) noexcept
      : path_(std::exchange(other.path_, {})) {}
  TemporaryFolder& operator=(TemporaryFolder&&) = delete;
  ~TemporaryFolder();

  const Path& path() const { return path_; }

 private:
  explicit TemporaryFolder(Path path) : path_(std::move(path)) {}
  Path path_;
};

// A file descriptor that closes itself.
class Descriptor {
 public:
  explicit Descriptor(int number = -1) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept
      : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor();

  int number() const { return number_; }

 private:
  int number_;
};

// Removes what a killed process left half written. Nobody else may be writing
// to `folder`.
void RemoveUnfinished(const Path& folder);

// Locks `folder` for this process, until the descriptor closes.
absl::StatusOr<Descriptor> LockFolder(const Path& folder);

}  // namespace misfold

#endif  // MISFOLD_SUPPORT_FILES_H_
