// What identifies a defect: the ops of its reduced graph, how they are
// connected, and the kinds of attribute and constant that it needs.

#ifndef MISFOLD_FINDINGS_PATTERN_H_
#define MISFOLD_FINDINGS_PATTERN_H_

#include <string>
#include <vector>

#include "explain/conditions.h"
#include "ir/dialect.h"

namespace misfold {

struct PatternOp {
  std::string op;
  // The kinds of attribute and constant that it needs (ir/traits.h), sorted.
  std::vector<std::string> traits;
  // Earlier entries of the pattern, each of which is some operand of this one.
  std::vector<int> operands;

  // Whether the rewritten graph has no op of this name.
  bool vanishes = false;
  // In the last entry of a long pattern: see triage/repair.h.
  std::optional<ChangeKey> repair;

  bool operator==(const PatternOp&) const = default;
};

using Pattern = std::vector<PatternOp>;

Pattern PatternOf(const Graph& graph,
                  const std::vector<NeededConstant>& constants);

Pattern WithRepair(Pattern pattern, const std::optional<ChangeKey>& repair);
std::optional<ChangeKey> RepairOf(const Pattern& pattern);

// Matches the pattern in a graph, and returns one node for each entry. Nothing
// if there is no match.
std::optional<NodeIds> FindPattern(const Pattern& pattern, const Graph& graph);

// In a graph of just the pattern's ops, makes neutral every attribute that the
// pattern does not ask for. False if no valid graph results.
bool StripOtherTraits(const Pattern& pattern, Graph& graph);

}  // namespace misfold

#endif  // MISFOLD_FINDINGS_PATTERN_H_
