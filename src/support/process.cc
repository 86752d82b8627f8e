#include "support/process.h"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstring>
#include <fstream>

#include "absl/algorithm/container.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_replace.h"
#include "absl/time/clock.h"
#include "support/status.h"

namespace misfold {
namespace {

// `descriptors` become 0, 1, 2, ...; -1 stands for /dev/null.
absl::StatusOr<pid_t> SpawnInGroup(const Arguments& command,
                                   const std::vector<int>& descriptors,
                                   pid_t group) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  std::vector<Descriptor> copies;
  for (int target = 0; target < std::ssize(descriptors); ++target) {
    if (descriptors[target] < 0) {
      posix_spawn_file_actions_addopen(&actions, target, "/dev/null", O_RDWR,
                                       0);
      continue;
    }
    // Copied above the targets, so that placing one overwrites no other.
    copies.emplace_back(
        fcntl(descriptors[target], F_DUPFD_CLOEXEC, descriptors.size()));
    posix_spawn_file_actions_adddup2(&actions, copies.back().number(), target);
  }
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t signals;
  sigemptyset(&signals);
  posix_spawnattr_setsigmask(&attributes, &signals);
  sigaddset(&signals, SIGPIPE);
  posix_spawnattr_setsigdefault(&attributes, &signals);
  posix_spawnattr_setpgroup(&attributes, group);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP |
                                            POSIX_SPAWN_SETSIGDEF |
                                            POSIX_SPAWN_SETSIGMASK);
  Arguments words = command;
  std::vector<char*> pointers;
  for (std::string& word : words) pointers.push_back(word.data());
  pointers.push_back(nullptr);
  pid_t process = 0;
  const int error = posix_spawnp(&process, pointers[0], &actions, &attributes,
                                 pointers.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0)
    return absl::UnavailableError(
        absl::StrCat("cannot run ", command[0], ": ",
                     std::generic_category().message(error)));
  return process;
}

// Otherwise the kernel discards how a child ended, and a crash looks like
// success.
absl::Status CheckChildrenCanBeAwaited() {
  struct sigaction action {};
  sigaction(SIGCHLD, nullptr, &action);
  if (action.sa_handler != SIG_IGN && (action.sa_flags & SA_NOCLDWAIT) == 0)
    return absl::OkStatus();
  return absl::UnavailableError(
      "this program ignores SIGCHLD, so misfold cannot tell how a target ends");
}

}  // namespace

absl::StatusOr<Pipe> Pipe::Create() {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) return FileError("create", "a pipe");
  return Pipe{Descriptor(ends[0]), Descriptor(ends[1])};
}

OutputLog::OutputLog() : file_(memfd_create("misfold-log", MFD_CLOEXEC)) {
  fcntl(file_.number(), F_SETFL, O_APPEND);
}

int64_t OutputLog::size() const { return lseek(file_.number(), 0, SEEK_END); }

std::string OutputLog::Take() {
  constexpr int64_t kKeptBytes = 1 << 15;
  const int64_t total = size();
  if (total <= 0) return "";
  std::string text(std::min(total, kKeptBytes), '\0');
  text.resize(std::max<int64_t>(
      pread(file_.number(), text.data(), text.size(), total - std::ssize(text)),
      0));
  std::ignore = ftruncate(file_.number(), 0);
  return text;
}

absl::StatusOr<pid_t> ProcessGroup::Spawn(const Arguments& command,
                                          const std::vector<int>& descriptors) {
  MISFOLD_REQUIRE(!command.empty(), "the command is empty");
  if (guard_ == 0) {
    MISFOLD_RETURN_IF_ERROR(CheckChildrenCanBeAwaited());
    MISFOLD_ASSIGN_OR_RETURN(Pipe pipe, Pipe::Create());
    MISFOLD_ASSIGN_OR_RETURN(
        guard_, SpawnInGroup({"/bin/sh", "-c",
                              "trap '' HUP INT TERM; read -r _; kill -KILL 0"},
                             {pipe.read_end.number(), -1, -1}, 0));
    guard_pipe_ = std::move(pipe.write_end);
  }
  std::vector<int> all = {-1};
  all.insert(all.end(), descriptors.begin(), descriptors.end());
  return SpawnInGroup(command, all, guard_);
}

void ProcessGroup::Kill() {
  if (guard_ == 0) return;
  kill(-guard_, SIGKILL);
  while (waitpid(-guard_, nullptr, 0) > 0 || errno == EINTR) {
  }
  guard_ = 0;
  guard_pipe_ = Descriptor();
}

std::optional<int> WaitFor(pid_t process, absl::Duration timeout) {
  const absl::Time deadline = absl::Now() + timeout;
  // Without pidfd_open this is -1, and poll just sleeps.
  const Descriptor handle(
      static_cast<int>(syscall(SYS_pidfd_open, process, 0)));
  int status = 0;
  while (waitpid(process, &status, WNOHANG) == 0) {
    if (absl::Now() >= deadline) return std::nullopt;
    pollfd ended = {.fd = handle.number(), .events = POLLIN};
    poll(&ended, 1, 10);
  }
  return status;
}

std::string DescribeExit(int wait_status) {
  if (WIFEXITED(wait_status))
    return absl::StrCat("exit status ", WEXITSTATUS(wait_status));
  return absl::StrCat("signal ", WTERMSIG(wait_status), " (",
                      strsignal(WTERMSIG(wait_status)), ")");
}

int64_t ResidentBytes(pid_t process) {
  int64_t mapped_pages = 0;
  int64_t resident_pages = 0;
  std::ifstream(absl::StrCat("/proc/", process, "/statm")) >> mapped_pages >>
      resident_pages;
  int64_t bytes = resident_pages * sysconf(_SC_PAGESIZE);
  std::ifstream children(
      absl::StrCat("/proc/", process, "/task/", process, "/children"));
  for (pid_t child = 0; children >> child;) bytes += ResidentBytes(child);
  return bytes;
}

double CpuSeconds() {
  absl::Duration total;
  for (auto who : {RUSAGE_SELF, RUSAGE_CHILDREN}) {
    rusage usage{};
    getrusage(who, &usage);
    total += absl::DurationFromTimeval(usage.ru_utime) +
             absl::DurationFromTimeval(usage.ru_stime);
  }
  return absl::ToDoubleSeconds(total);
}

absl::StatusOr<Arguments> SplitCommand(absl::string_view line) {
  Arguments words;
  bool in_word = false;
  char quote = 0;
  for (char c : line) {
    if (quote == 0 && absl::ascii_isspace(c)) {
      in_word = false;
      continue;
    }
    if (!std::exchange(in_word, true)) words.emplace_back();
    if (quote != 0 && c == quote) {
      quote = 0;
    } else if (quote == 0 && (c == '\'' || c == '"')) {
      quote = c;
    } else {
      words.back() += c;
    }
  }
  MISFOLD_REQUIRE(quote == 0, "a quote is not closed in: ", line);
  MISFOLD_REQUIRE(!words.empty(), "the command is empty");
  return words;
}

std::string ShellQuote(absl::string_view word) {
  const bool plain = absl::c_all_of(word, [](char c) {
    return absl::ascii_isalnum(c) || absl::StrContains("@%+=:,./_-", c);
  });
  if (plain && !word.empty()) return std::string(word);
  return absl::StrCat("'", absl::StrReplaceAll(word, {{"'", "'\\''"}}), "'");
}

}  // namespace misfold
