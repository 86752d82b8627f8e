// What an optimizer made of a graph, and the verdict on that.

#ifndef MISFOLD_ORACLE_VERDICT_H_
#define MISFOLD_ORACLE_VERDICT_H_

#include <optional>
#include <string>
#include <vector>

#include "absl/types/span.h"
#include "ir/graph.h"
#include "oracle/compare.h"
#include "oracle/skip.h"
#include "value/limits.h"

namespace misfold {

// One name for passes that share their code, and with it their defects.
struct CanonicalPass {
  // Empty if the pass is only a guess.
  std::string name;
  // Whether that code runs in several stages.
  bool spans_stages = false;
};

// A place in an optimizer.
struct Place {
  std::string stage;
  std::string pass;
  // For a pass that is repeated to a fixed point, which run this is, from 1. It
  // is 0 for a pass that runs once.
  int sweep = 0;
  // Set if ids use another name than `pass`.
  std::optional<CanonicalPass> canonical;
};

// The stage in which a target runs its last graph.
inline constexpr absl::string_view kExecutionStage = "execute";

// A graph or executed outputs. If it has neither, the stage changed nothing.
struct Stage {
  Place place;
  std::optional<Graph> graph;
  // For each set of inputs.
  std::vector<Tensors> outputs;
  // The names of the allowances that the target has at this stage.
  std::vector<std::string> allowances;
  // The first pass or stage since the last graph whose result could not be
  // read.
  std::string first_unread;
  // Whether `graph` is what the other stages are judged by, in place of the
  // graph that was sent. It then has the gradients that eager autograd gives.
  bool is_reference = false;
};

// A crash, a hang, an error, or a pass that wrongly reported "unchanged".
struct Failure {
  Kind kind = Kind::kNone;
  Place place;
  std::string message;
  Cause cause = Cause::kInMessage;
};

// What an optimizer did: its stages, until it failed or declined to go on.
struct Answer {
  std::vector<Stage> stages;
  Failure failure;
  Skip skipped;
  // Whether a stage had ops that misfold does not support, so that only the
  // executed outputs check it.
  bool has_unread_stage = false;
  // The rules that changed the graph, if the target names them.
  std::vector<std::string> fired;
  // Whether it was spared that, so that any rule may have fired.
  bool omits_rules = false;
  // Features of the generated code, as feedback.
  std::vector<std::string> kinds_of_code;
  // What can be switched off in this execution, the narrowest first.
  std::vector<std::string> switches;
  // What the user should know of how the answer was made.
  std::vector<std::string> notes;
};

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
  // Why the graph could not be judged. If this is set, a `kind` of kNone is not
  // a pass.
  Skip skipped;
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
  // The counts for the stage with the fewest compared elements, summed over all
  // sets of inputs.
  Tally tally;
  bool suspicious = false;
  // The counts for each output. Each element counts once, and as compared if it
  // was compared on any set of inputs.
  std::vector<Tally> output_tallies;
  Basis basis = Basis::kEnclosure;
  // The allowances without which there would have been a difference.
  std::vector<std::string> allowances;
  // See Comparison.
  bool is_loss = false;
  Cause cause = Cause::kInMessage;
};

// Adds `stage` with this graph. If the devices of a shard-map may disagree on a
// result, it is added once for each.
void AddGraphStages(const Stage& stage, Graph graph, Answer& answer);

// Whether no stage has anything to compare.
bool ChangedNothing(const Answer& answer);

// The graph of a stage that is the reference, or else `sent`.
const Graph& ReferenceOf(const Graph& sent, const Answer& answer);

// The answer without executed outputs, so that it holds for any inputs. Each
// stage keeps its index.
Answer GraphStages(const Answer& answer);

// Null if no stage gave a graph.
const Graph* LastGraph(const Answer& answer);

}  // namespace misfold

#endif  // MISFOLD_ORACLE_VERDICT_H_
