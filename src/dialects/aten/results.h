// Which tensors are the results of a program's graph: those that it returns,
// and its inputs as they are after the call.

#ifndef MISFOLD_DIALECTS_ATEN_RESULTS_H_
#define MISFOLD_DIALECTS_ATEN_RESULTS_H_

#include "absl/status/statusor.h"
#include "dialects/aten/argument.h"

namespace misfold::aten {

struct ProgramInput {
  absl::string_view name;
  Argument tensor;
  bool is_changed = false;
};

// What a caller sees after the call.
struct Ending {
  std::vector<ProgramInput> inputs;
  Arguments returned;
  // The text of RESULTS.
  std::optional<absl::string_view> listed_results;
};

// `original` is the graph that the program is a rewrite of, or null. A change
// to an input that the original leaves alone gives FailedPrecondition, unless
// comparing the results shows it.
absl::StatusOr<Arguments> ResultsOf(const Ending& ending,
                                    const Graph* original);

}  // namespace misfold::aten

#endif  // MISFOLD_DIALECTS_ATEN_RESULTS_H_
