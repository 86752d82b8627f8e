// A user's program, which the target runs to give misfold its graph.

#ifndef MISFOLD_API_PROGRAM_LOADER_H_
#define MISFOLD_API_PROGRAM_LOADER_H_

#include "api/sized_case.h"

namespace misfold {

struct Loader {
  // Whether the gradients of a program are to be results of its graph.
  bool wants_gradients = false;
  OpenedTarget opened;
  // Where the graph is not the program as it was given.
  std::vector<std::string> notes;
};

// Leaves the target in `loader.opened`, since it now holds the program. Gives a
// NotJudgedError if the program runs, but misfold cannot judge it.
absl::StatusOr<Graph> LoadWithTarget(const TargetChoice& choice,
                                     const Path& path, Loader& loader);

// If `choice` names no target, an installed one that can run this program.
TargetChoice WithInstalledLoader(TargetChoice choice, const Path& program);

// The target executes the user's own code as long as a graph is as it was read.
// A finding must not depend on that code, so this cuts a failing case's graph
// loose from it, and notes in the result if the failure is then gone.
absl::Status DetachFromProgram(Target& target, const Options& options,
                               JudgedCase& judged);

}  // namespace misfold

#endif  // MISFOLD_API_PROGRAM_LOADER_H_
