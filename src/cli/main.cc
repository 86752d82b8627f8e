#include <sys/prctl.h>
#include <unistd.h>

#include <csignal>
#include <iostream>

#include "cli/commands.h"

namespace {

// A signal handler can reach nothing else.
volatile std::sig_atomic_t interrupted = 0;

// A second signal ends the process at once.
const volatile std::sig_atomic_t* CatchInterrupts() {
  struct sigaction action {};
  action.sa_handler = [](int /*signal*/) { interrupted = 1; };
  action.sa_flags = SA_RESETHAND | SA_RESTART;
  for (int signal : {SIGINT, SIGTERM}) sigaction(signal, &action, nullptr);
  return &interrupted;
}

}  // namespace

int main(int argc, char** argv) {
  // The children of a worker that we kill come to us, and so does their CPU
  // time.
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  misfold::Console console = {std::cout, std::cerr, isatty(STDERR_FILENO) != 0,
                              CatchInterrupts};
  return misfold::RunCommandLine({argv + 1, argv + argc}, console);
}
