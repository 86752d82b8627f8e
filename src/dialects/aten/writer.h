// A graph as a Python function. docs/formats.md describes the form.

#ifndef MISFOLD_DIALECTS_ATEN_WRITER_H_
#define MISFOLD_DIALECTS_ATEN_WRITER_H_

#include "absl/status/statusor.h"
#include "dialects/aten/call_text.h"

namespace misfold::aten {

// In the list of results, this stands for the next value that is returned. Any
// other entry names an input, as it is after the call.
inline constexpr absl::string_view kReturned = "return";

struct Program {
  // The assignments of the large constants. Empty unless they were asked for.
  std::vector<std::string> weights;
  // The lines of `def arguments`, which makes those of `f` out of the inputs.
  // Empty if `f` takes the inputs themselves.
  std::vector<std::string> caller;
  // The lines of `def f`.
  std::vector<std::string> function;
  std::vector<std::string> results;
  // The inputs whose gradients follow the results.
  std::vector<std::string> gradients;
};

// A node's in_place flag is obeyed where no one can tell the difference. Else
// the node writes to a copy.
absl::StatusOr<Program> ProgramOf(const Graph& graph, bool with_weights);
absl::StatusOr<std::string> WriteProgram(const Graph& graph);

// For each result of the graph's program, the number of an input, or -1 for the
// next value that is returned.
Ints ResultSourcesOf(const Graph& graph);

// The Python expression for each node, without regard to storage.
std::vector<std::string> NodeExpressions(const Graph& graph);

}  // namespace misfold::aten

#endif  // MISFOLD_DIALECTS_ATEN_WRITER_H_
