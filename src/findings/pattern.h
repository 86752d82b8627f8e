// What identifies a defect: the ops of its reduced graph, how they are
// connected, and the kinds of attribute and constant that it needs.

#ifndef MISFOLD_FINDINGS_PATTERN_H_
#define MISFOLD_FINDINGS_PATTERN_H_

#include <string>
#include <vector>

#include "reduce/conditions.h"

namespace misfold {

struct PatternOp {
  std::string op;
  // The kinds of attribute and constant that it needs (ir/traits.h), sorted.
  std::vector<std::string> traits;
  // Earlier entries of the pattern, each of which is some operand of this one.
  std::vector<int> operands;

  // Whether the rewritten graph has no op of this name.
  bool vanishes = false;

  bool operator==(const PatternOp&) const = default;
};

using Pattern = std::vector<PatternOp>;

Pattern PatternOf(const Graph& graph,
                  const std::vector<NeededConstant>& constants);

// Adds the key of a repair (campaign/repair.h) to a long pattern. If `key` is
// empty, the pattern is unchanged.
Pattern WithRepair(Pattern pattern, const std::string& key);
// The key that WithRepair added, or an empty string.
std::string RepairOf(const Pattern& pattern);

// Matches the pattern in a graph, and returns one node for each entry. Nothing
// if there is no match.
std::optional<NodeIds> FindPattern(const Pattern& pattern, const Graph& graph);

// In a graph of just the pattern's ops, makes neutral every attribute that the
// pattern does not ask for. False if no valid graph results.
bool StripOtherTraits(const Pattern& pattern, Graph& graph);

// Whether the id uses only the symptom, and no ops. That is so for a hang in a
// known pass, since many different graphs lead into the same endless loop.
bool IsToldByPass(const Symptom& symptom);

// Whether the id uses only the last op of the graph. That is so if a pass
// wrongly reports "unchanged", an error names a source line, or a crash only
// its cause. One such bug shows in many graphs that end in the same op.
bool IsToldByLastOp(const Symptom& symptom);

// The id of a finding, such as "pad_reduce-window_26025d4d". It does not depend
// on the seed, the machine or the target's version. Of `options`, only planted
// faults affect it, so that each fault has ids of its own.
std::string DefectId(const Symptom& symptom, const Pattern& whole_pattern,
                     const Options& options);

// Whether two symptoms are equal apart from line numbers, which change between
// versions.
bool SameAcrossVersions(const Symptom& a, const Symptom& b);

}  // namespace misfold

#endif  // MISFOLD_FINDINGS_PATTERN_H_
