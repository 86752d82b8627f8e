// Preloaded into an `opt` tool by opt_tool.py. When the tool first reads its
// input, it has loaded its libraries and registered its passes, which takes
// far longer than optimizing a small graph. So it stops there, and forks once
// for each input.

#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdlib>

namespace {

// Each request is the CPU seconds that the child may use. Each answer is its
// wait status, and a first one says that the server is ready.
void ServeForks(int socket) {
  int status = 0;
  int seconds = 0;
  while (write(socket, &status, sizeof status) == sizeof status &&
         syscall(SYS_read, socket, &seconds, sizeof seconds) ==
             sizeof seconds) {
    const pid_t child = fork();
    if (child == 0) {
      const rlimit limit = {static_cast<rlim_t>(seconds),
                            static_cast<rlim_t>(seconds)};
      setrlimit(RLIMIT_CPU, &limit);
      // The tool has closed its output by then, and freeing its memory is slow.
      on_exit([](int status, void*) { _exit(status); }, nullptr);
      return;
    }
    if (child < 0 || waitpid(child, &status, 0) < 0) break;
  }
  _exit(0);
}

}  // namespace

extern "C" ssize_t read(int descriptor, void* buffer, size_t size) {
  const char* socket =
      descriptor == STDIN_FILENO ? std::getenv("MISFOLD_FORK_SERVER") : nullptr;
  if (socket != nullptr) {
    const int number = std::atoi(socket);
    unsetenv("MISFOLD_FORK_SERVER");
    ServeForks(number);
  }
  return syscall(SYS_read, descriptor, buffer, size);
}
