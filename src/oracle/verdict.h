// Judges what an optimizer made of a graph.

#ifndef MISFOLD_ORACLE_VERDICT_H_
#define MISFOLD_ORACLE_VERDICT_H_

#include <optional>
#include <string>
#include <vector>

#include "absl/types/span.h"
#include "ir/graph.h"
#include "oracle/compare.h"
#include "value/limits.h"

namespace misfold {

// A place in an optimizer.
struct Place {
  std::string stage;
  std::string pass;
  // Which run of the pass, from 1; 0 where a pass runs once.
  int sweep = 0;
};

// A graph, or outputs; with neither, the stage changed nothing.
// The stage in which a target runs its last graph.
inline constexpr absl::string_view kExecutionStage = "execute";

struct Stage {
  Place place;
  std::optional<Graph> graph;
  // For each set of inputs.
  std::vector<Tensors> outputs;
  // The names of the allowances that the target has at this stage.
  std::vector<std::string> allowances;
};

// A crash, hang, error or broken contract.
struct Failure {
  Kind kind = Kind::kNone;
  Place place;
  std::string message;
};

// What an optimizer did: its stages, until it failed or declined to go on.
struct Answer {
  std::vector<Stage> stages;
  Failure failure;
  // A short reason, and then optionally ": " and details.
  std::string skipped;
  // Whether a stage with ops that we lack was left to the execution after it.
  bool has_unread_stage = false;
  // The rules that changed the graph, if the target names them.
  std::vector<std::string> fired;
};

inline constexpr absl::string_view kAllUndecided = "every element is undecided";
inline constexpr absl::string_view kAllUnspecified =
    "every element is unspecified";
inline constexpr absl::string_view kMostlyUndecided =
    "an output is mostly undecided";
inline constexpr absl::string_view kOutputUnspecified =
    "an output is unspecified";

// What a verdict rests on.
enum class Basis {
  // A proof: no legal rounding explains the difference.
  kEnclosure,
  // The graph is too deep for that, so rounding noise was measured.
  kEstimate
};

absl::string_view BasisName(Basis basis);

struct Verdict {
  Kind kind = Kind::kNone;
  // Why the graph could not be judged. Then `kind` is no pass.
  std::string skipped;
  // The first stage that shows `kind`, and its index; the number of stages for
  // a Failure.
  Place place;
  int stage = 0;
  std::string message;
  // The inputs that show it, and the results on them.
  Tensors inputs;
  Tensors expected;
  Tensors actual;
  std::vector<ElementPlace> wrong;
  // Of the stage that was compared least, over all inputs.
  Tally tally;
  bool suspicious = false;
  // For each output. An element counts once here, and as compared if any set of
  // inputs decided it.
  std::vector<Tally> output_tallies;
  Basis basis = Basis::kEnclosure;
  // The allowances without which there would have been a difference.
  std::vector<std::string> allowances;
};

// `inputs` must hold at least one set.
Verdict Judge(const Graph& graph, const Answer& answer,
              absl::Span<const Tensors> inputs, const Budget& budget = {});

// Whether no stage has anything to compare.
bool ChangedNothing(const Answer& answer);

// Null if no stage gave a graph.
const Graph* LastGraph(const Answer& answer);

}  // namespace misfold

#endif  // MISFOLD_ORACLE_VERDICT_H_
