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

// `config` with the format, ops and types that suit the target.
GeneratorConfig ConfigFor(const TargetInfo& target,
                          GeneratorConfig config = {});

// The graph as `target` can read it.
absl::StatusOr<Graph> GraphFor(const TargetInfo& target, Graph graph);

// Runs the graph alone, with a trace, so that the verdict names a pass.
absl::StatusOr<Outcome> Check(Target& target, const Graph& graph,
                              const Options& options,
                              const std::vector<Tensors>& inputs,
                              const std::string& last_stage = "");

// Whether each run that shows this verdict waits out the timeout, or fills the
// memory.
bool IsSlowToRepeat(const Verdict& verdict);

// What reduction keeps.
struct Symptom {
  static Symptom Of(const Verdict& verdict);
  bool operator==(const Symptom&) const = default;

  Kind kind = Kind::kNone;
  std::string stage;
  std::string pass;
  std::string gist;
};

bool HasSourceLine(absl::string_view text);

// The start of a message, without the names, shapes and numbers of one graph.
// Source lines are kept.
std::string Gist(absl::string_view message);

}  // namespace misfold

#endif  // MISFOLD_CHECK_CHECK_H_
