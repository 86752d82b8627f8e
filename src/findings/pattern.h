// What identifies a defect: the ops of its minimized graph, how they are
// connected, and the kinds of attribute and constant that it needs.

#ifndef MISFOLD_FINDINGS_PATTERN_H_
#define MISFOLD_FINDINGS_PATTERN_H_

#include <string>
#include <vector>

#include "reduce/conditions.h"

namespace misfold {

struct PatternOp {
  std::string op;
  // Sorted.
  std::vector<std::string> traits;
  // Earlier entries of the pattern, each of which is some operand of this one.
  std::vector<int> operands;

  // Whether the rewrite leaves no such op.
  bool vanishes = false;

  bool operator==(const PatternOp&) const = default;
};

using Pattern = std::vector<PatternOp>;

Pattern PatternOf(const Graph& graph,
                  const std::vector<NeededConstant>& constants);

// A long pattern also has the kind of change that repairs it
// (campaign/repair.h). With an empty `key`, the pattern stays as it is.
Pattern WithRepair(Pattern pattern, const std::string& key);
// That key, or empty.
std::string RepairOf(const Pattern& pattern);

// Where a graph holds the pattern: one node for each entry. Nothing if nowhere.
std::optional<NodeIds> FindPattern(const Pattern& pattern, const Graph& graph);

// In a graph of just the pattern's ops, makes neutral every attribute that the
// pattern does not ask for. False if no valid graph results.
bool StripOtherTraits(const Pattern& pattern, Graph& graph);

// Whether the symptom alone identifies a defect: a loop that does not end is
// entered in many ways.
bool IsToldByPass(const Symptom& symptom);

// Whether the symptom and the op that the pass was handling identify a defect,
// as they do for a broken contract and for a message with a source line.
bool IsToldByLastOp(const Symptom& symptom);

// The same for a defect whatever the seed, the machine and the target's
// version.
// Of `options`, only planted faults count: each is a defect of its own.
std::string DefectId(const Symptom& symptom, const Pattern& whole_pattern,
                     const Options& options);

// Whether two symptoms are the same but for source lines, which upgrades move.
bool SameAcrossVersions(const Symptom& a, const Symptom& b);

}  // namespace misfold

#endif  // MISFOLD_FINDINGS_PATTERN_H_
