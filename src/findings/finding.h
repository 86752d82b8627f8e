// One defect, and all that a report of it needs.

#ifndef MISFOLD_FINDINGS_FINDING_H_
#define MISFOLD_FINDINGS_FINDING_H_

#include <optional>
#include <string>
#include <vector>

#include "cases/given_inputs.h"
#include "explain/conditions.h"
#include "findings/identity.h"

namespace misfold {

struct Finding {
  Symptom symptom() const { return Symptom::Of(verdict); }

  std::string id;
  std::string target;
  Options options;
  Graph graph;
  Verdict verdict;
  // What the pass at fault was given, if that is not `graph`, and what it made.
  std::optional<Graph> before;
  std::optional<Graph> optimized;
  // The graph after each stage, for a target that has several.
  std::vector<std::pair<std::string, Graph>> stages;

  Conditions conditions;
  // Sentences on which input elements the first wrong element depends on.
  std::vector<std::string> influence;
  Pattern pattern;

  int64_t hits = 1;
  double first_seen_s = 0;
  int64_t seed = 0;
  // The text given to `accept --note`.
  std::string note;
  // The sizes that `graph` gives to the open dimensions of its file.
  DimensionSizes dims;
};

// Whether the fault was switched on by the user, and so is not a real defect.
bool IsPlanted(const Finding& finding);

// A finding for the graph as it is, without reducing it or looking for its
// conditions.
Finding PlainFinding(const TargetInfo& target, Graph graph, Options options,
                     const Outcome& outcome);

struct Essence {
  Pattern pattern;
  // Set if the case does not contain the pattern itself, because the target
  // first rewrites it into the pattern's ops. This case has those ops directly.
  std::optional<CheckedCase> direct_case;
};

// Finds the pattern that identifies the defect of a fully reduced case.
absl::StatusOr<Essence> FindEssence(Target& target, const CheckedCase& reduced);

// A whole report of a fully reduced case.
absl::StatusOr<Finding> DescribeFinding(Target& target,
                                        const CheckedCase& reduced,
                                        Pattern pattern);

// "y[0,1]": the name of an output or input, and an element's index.
std::string OutputElementName(const Graph& graph, const Tensors& outputs,
                              ElementPlace place);
std::string OutputName(const Graph& graph, int output);
std::string InputName(const Graph& graph, int input);

}  // namespace misfold

#endif  // MISFOLD_FINDINGS_FINDING_H_
