// Runs a target on one graph, and judges what it did.

#ifndef MISFOLD_CHECK_CHECK_H_
#define MISFOLD_CHECK_CHECK_H_

#include "check/symptom.h"
#include "gen/generator.h"
#include "oracle/oracle.h"
#include "targets/target.h"

namespace misfold {

struct Outcome {
  Answer answer;
  Verdict verdict;
};

// Whether a request under these options has to carry its inputs.
bool NeedsInputs(const TargetInfo& target, const Options& options);

// `config` with the format, ops and types that suit the target. Its dialect
// stays if that is one of the target's.
GeneratorConfig ConfigFor(const TargetInfo& target,
                          GeneratorConfig config = {});

// The graph in a form that `target` reads: lowered to core ops, if that is
// needed, and with the circumstances that the target gives every graph.
absl::StatusOr<Graph> GraphFor(const TargetInfo& target, Graph graph);

// Runs the graph by itself, not in a batch. It asks for the graph after every
// pass (Request::trace), so that the verdict can name the pass at fault.
absl::StatusOr<Outcome> Check(Target& target, const Graph& graph,
                              const Options& options,
                              const std::vector<Tensors>& inputs,
                              const std::string& last_stage = "");

// Check, for a caller that cares only whether the graph fails as `expected`,
// as the reducer does. It needs fewer runs, but if the graph does not fail, the
// answer may lack the graphs of earlier stages.
absl::StatusOr<Outcome> CheckFor(const Symptom& expected, Target& target,
                                 const Graph& graph, const Options& options,
                                 const std::vector<Tensors>& inputs);

}  // namespace misfold

#endif  // MISFOLD_CHECK_CHECK_H_
