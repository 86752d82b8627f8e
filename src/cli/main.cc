#include <sys/mman.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdlib>
#include <exception>
#include <iostream>
#include <memory>
#include <new>
#include <string>
#include <string_view>
#include <tuple>

#include "cli/commands.h"
#include "cli/terminal.h"
#include "support/memory.h"

#if defined(__SANITIZE_ADDRESS__)
#define MISFOLD_SANITIZER_ALLOCATES
#elif defined(__has_feature)
#if __has_feature(address_sanitizer) || __has_feature(memory_sanitizer) || \
    __has_feature(thread_sanitizer)
#define MISFOLD_SANITIZER_ALLOCATES
#endif
#endif

// mimalloc's own operator new aborts when memory runs out: it is built as C,
// and cannot throw. Its operator delete frees what its malloc gave.
#ifndef MISFOLD_SANITIZER_ALLOCATES
void* operator new(size_t bytes) {
  void* memory = std::malloc(bytes > 0 ? bytes : 1);
  if (memory == nullptr) throw misfold::AllocationFailure(bytes);
  // In small pages, a third of the time on a model goes into page faults.
  constexpr size_t kHugePage = size_t{2} << 20;
  void* start = memory;
  if (bytes >= 2 * kHugePage && std::align(kHugePage, kHugePage, start, bytes))
    madvise(start, bytes / kHugePage * kHugePage, MADV_HUGEPAGE);
  return memory;
}

void* operator new(size_t bytes, std::align_val_t alignment) {
  void* memory = nullptr;
  if (posix_memalign(&memory,
                     std::max(static_cast<size_t>(alignment), sizeof(void*)),
                     bytes > 0 ? bytes : 1) == 0)
    return memory;
  throw misfold::AllocationFailure(bytes);
}

void* operator new[](size_t bytes) { return operator new(bytes); }

void* operator new[](size_t bytes, std::align_val_t alignment) {
  return operator new(bytes, alignment);
}
#endif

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

// The Python package names itself, so that no campaign outlives it.
void EndWithParent() {
  constexpr const char* kVariable = "MISFOLD_PARENT";
  const char* parent = std::getenv(kVariable);
  if (parent == nullptr) return;
  prctl(PR_SET_PDEATHSIG, SIGTERM);
  if (parent != std::to_string(getppid())) std::ignore = std::raise(SIGTERM);
  unsetenv(kVariable);
}

// With no memory left even for an error message, the failure comes here.
// Findings are on disk by then.
[[noreturn]] void Terminate() {
  try {
    if (const std::exception_ptr current = std::current_exception())
      std::rethrow_exception(current);
  } catch (const std::bad_alloc&) {
    constexpr std::string_view kMessage =
        "misfold: out of memory, with too little left to go on\n";
    std::ignore = write(STDERR_FILENO, kMessage.data(), kMessage.size());
    _exit(static_cast<int>(misfold::Exit::kBadInput));
  } catch (const std::exception& error) {
    std::cerr << "misfold: internal error: " << error.what() << "\n";
  } catch (...) {
    std::cerr << "misfold: internal error\n";
  }
  std::abort();
}

}  // namespace

int main(int argc, char** argv) {
  std::set_terminate(Terminate);
  // The children of a worker that we kill come to us, and so does their CPU
  // time.
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  // If the parent ignores it, so would we, and never learn how a child ended.
  std::ignore = std::signal(SIGCHLD, SIG_DFL);
  EndWithParent();
  misfold::Console console = {std::cout, std::cerr, isatty(STDERR_FILENO) != 0,
                              CatchInterrupts,
                              misfold::TerminalWidth(STDOUT_FILENO)};
  return misfold::RunCommandLine({argv + 1, argv + argc}, console);
}
