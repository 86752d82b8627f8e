// Shell completion, made from the command line's own definition.

#ifndef MISFOLD_CLI_COMPLETION_H_
#define MISFOLD_CLI_COMPLETION_H_

#include <string>
#include <utility>
#include <vector>

namespace misfold {

struct CompletedCommand {
  std::string name;
  std::vector<std::string> flags;
};

// For bash, and for zsh after bashcompinit.
std::string CompletionScript(const std::vector<CompletedCommand>& commands);

}  // namespace misfold

#endif  // MISFOLD_CLI_COMPLETION_H_
