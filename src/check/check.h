// Runs a target on one graph, and judges what it did.

#ifndef MISFOLD_CHECK_CHECK_H_
#define MISFOLD_CHECK_CHECK_H_

#include "check/thorough.h"
#include "gen/generator.h"
#include "support/random.h"
#include "targets/target.h"

namespace misfold {

struct Outcome {
  Answer answer;
  Verdict verdict;
};

// Whether a request under these options has to carry its inputs.
bool NeedsInputs(const TargetInfo& target, const Options& options);

// False if the graph is an error on these inputs, or all of its result is
// unspecified. A model is taken to be defined, since evaluating it takes long.
bool IsDefinedOn(const Graph& graph, const Tensors& inputs);

// `config` with the format, ops and types that suit the target.
GeneratorConfig ConfigFor(const TargetInfo& target,
                          GeneratorConfig config = {});

// The graph in a form that `target` reads: lowered to core ops, if that is
// needed.
absl::StatusOr<Graph> GraphFor(const TargetInfo& target, Graph graph);

// Runs the graph by itself, not in a batch. It asks for the graph after every
// pass (Request::trace), so that the verdict can name the pass at fault.
absl::StatusOr<Outcome> Check(Target& target, const Graph& graph,
                              const Options& options,
                              const std::vector<Tensors>& inputs,
                              const std::string& last_stage = "");

// Whether reproducing this verdict is slow, because the target runs until its
// time or memory limit.
bool IsSlowToRepeat(const Verdict& verdict);

// How a case fails. Reduction accepts a smaller case only if its symptom is the
// same. `gist` is the Gist of the error message.
struct Symptom {
  static Symptom Of(const Verdict& verdict);
  bool operator==(const Symptom&) const = default;

  Kind kind = Kind::kNone;
  std::string stage;
  std::string pass;
  std::string gist;
};

// Check, for a caller that cares only whether the graph fails as `expected`,
// as the reducer does. It needs fewer runs, but if the graph does not fail, the
// answer may lack the graphs of earlier stages.
absl::StatusOr<Outcome> CheckFor(const Symptom& expected, Target& target,
                                 const Graph& graph, const Options& options,
                                 const std::vector<Tensors>& inputs);

bool HasSourceLine(absl::string_view text);
// Whether a worker says that only the cause of its death counts, and not the
// place. After damage to memory, one bug crashes in many (docs/triage.md).
bool NamesCrashCause(absl::string_view message);

// The start of a message, without the names, shapes and numbers of one graph.
// Source lines are kept.
std::string Gist(absl::string_view message);

}  // namespace misfold

#endif  // MISFOLD_CHECK_CHECK_H_
