// Shell completion, made from the command line's own definition.

#ifndef MISFOLD_CLI_COMPLETION_H_
#define MISFOLD_CLI_COMPLETION_H_

#include <CLI/App.hpp>
#include <string>

namespace misfold {

// For bash, and for zsh after bashcompinit.
std::string CompletionScript(const CLI::App& app);

}  // namespace misfold

#endif  // MISFOLD_CLI_COMPLETION_H_
