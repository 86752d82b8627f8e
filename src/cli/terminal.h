#ifndef MISFOLD_CLI_TERMINAL_H_
#define MISFOLD_CLI_TERMINAL_H_

#include <sys/ioctl.h>

#include <cstddef>

namespace misfold {

// The columns of the terminal behind a file descriptor, or 0 if there is none.
inline size_t TerminalWidth(int descriptor) {
  winsize size{};
  if (ioctl(descriptor, TIOCGWINSZ, &size) != 0) return 0;
  return size.ws_col > 0 ? size.ws_col : 80;
}

}  // namespace misfold

#endif  // MISFOLD_CLI_TERMINAL_H_
