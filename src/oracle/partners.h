// Matches the tensors of two graphs by value, so that names play no part.

#ifndef MISFOLD_ORACLE_PARTNERS_H_
#define MISFOLD_ORACLE_PARTNERS_H_

#include <array>
#include <string>
#include <vector>

#include "ir/graph.h"

namespace misfold {

// A few sums of a tensor's elements under fixed random signs. Two tensors are
// about as far apart as their signatures.
struct Signature {
  static Signature Of(const Tensor& value);
  double DistanceTo(const Signature& other) const;

  // Zero for a value that was not evaluated, or is a tuple.
  int64_t size = 0;
  // The root of the summed squares.
  double norm = 0;
  std::array<double, 4> sums{};
};

// One for each node of a graph.
using Signatures = std::vector<Signature>;

// Names the first node of each graph from which on no tensor has a partner in
// the other graph. `noisy` is of a randomly rounded run of the original.
std::string WhereGraphsPart(const Graph& original, const Signatures& expected,
                            const Signatures& noisy, const Graph& rewritten,
                            const Signatures& actual);

}  // namespace misfold

#endif  // MISFOLD_ORACLE_PARTNERS_H_
