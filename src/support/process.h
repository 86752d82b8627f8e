// Child processes that cannot outlive us.

#ifndef MISFOLD_SUPPORT_PROCESS_H_
#define MISFOLD_SUPPORT_PROCESS_H_

#include <sys/types.h>

#include <optional>
#include <string>
#include <vector>

#include "absl/time/time.h"
#include "support/files.h"

namespace misfold {

using Arguments = std::vector<std::string>;

struct Pipe {
  static absl::StatusOr<Pipe> Create();
  Descriptor read_end;
  Descriptor write_end;
};

// An in-memory file that collects what children print.
class OutputLog {
 public:
  OutputLog();
  int descriptor() const { return file_.number(); }
  int64_t size() const;
  // The end of what was written since the last call.
  std::string Take();

 private:
  Descriptor file_;
};

// A process group with a guard process in it. The guard kills the group when
// its pipe to this process closes, which happens however this process ends,
// even by SIGKILL. As a separate group, it gets no Ctrl-C from the terminal.
class ProcessGroup {
 public:
  ProcessGroup() = default;
  ProcessGroup(const ProcessGroup&) = delete;
  ProcessGroup& operator=(const ProcessGroup&) = delete;
  ~ProcessGroup() { Kill(); }

  // Starts a program, found on PATH, with no input and no shell. Its
  // descriptors 1, 2, 3, ... are ours in `descriptors`.
  absl::StatusOr<pid_t> Spawn(const Arguments& command,
                              const std::vector<int>& descriptors);

  // Ends every process of the group. A later Spawn starts a new group.
  void Kill();

 private:
  pid_t guard_ = 0;
  Descriptor guard_pipe_;
};

// The wait status, or nothing if the process still runs after `timeout`.
std::optional<int> WaitFor(pid_t process, absl::Duration timeout);

// "exit status 3", or "signal 6 (Aborted)".
std::string DescribeExit(int wait_status);

// The resident memory of a process and its descendants.
int64_t ResidentBytes(pid_t process);

// The CPU time of this process and of its children that have ended.
double CpuSeconds();

// Splits a command line at blanks, except within quotes. Nothing is expanded.
absl::StatusOr<Arguments> SplitCommand(absl::string_view line);

// One word for a POSIX shell.
std::string ShellQuote(absl::string_view word);

}  // namespace misfold

#endif  // MISFOLD_SUPPORT_PROCESS_H_
