// Pairs the tensors of two graphs by value, never by name. Two tensors with the
// same value are *partners*.

#ifndef MISFOLD_ORACLE_PARTNERS_H_
#define MISFOLD_ORACLE_PARTNERS_H_

#include <array>
#include <string>
#include <vector>

#include "ir/graph.h"

namespace misfold {

// A random projection of a tensor: a few sums of its elements, with fixed
// random signs. The distance between two signatures approximates that between
// their tensors.
struct Signature {
  static Signature Of(const Tensor& value);
  double DistanceTo(const Signature& other) const;

  // Zero for a value that was not evaluated, or is a tuple.
  int64_t size = 0;
  // The Euclidean norm.
  double norm = 0;
  std::array<double, 4> sums{};
};

// The op of each graph at which they begin to differ, or kNoNode.
struct Parting {
  NodeId original = kNoNode;
  NodeId rewritten = kNoNode;
};

// A tensor's partner is one with the same values in the other graph. This goes
// back from the outputs through tensors that have none, to an op whose operands
// all have one. Both graphs run in f64, unless the difference `is_loss` and so
// shows only when the rewritten graph rounds.
Parting FindParting(const Graph& original, const Graph& rewritten,
                    const Tensors& inputs, bool is_loss);

// The same as a sentence; empty if no place was found.
std::string WhereGraphsPart(const Graph& original, const Graph& rewritten,
                            const Tensors& inputs, bool is_loss = false);

}  // namespace misfold

#endif  // MISFOLD_ORACLE_PARTNERS_H_
