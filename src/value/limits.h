// The size limits on input. docs/reference.md states the same figures.

#ifndef MISFOLD_VALUE_LIMITS_H_
#define MISFOLD_VALUE_LIMITS_H_

#include <cstdint>

namespace misfold {

inline constexpr int64_t kMaxTensorElements = int64_t{1} << 26;
inline constexpr int kMaxRank = 32;
// Of tuples in tuples, and of computations that call computations.
inline constexpr int kMaxNesting = 64;
// Ops in a graph, counting a computation once for each place that calls it.
inline constexpr int64_t kMaxInlinedOps = 10'000'000;
// Keeps products of an attribute and a size within 64 bits.
inline constexpr int64_t kMaxAttribute = int64_t{1} << 31;

// What one evaluation may use.
struct Budget {
  int64_t live_elements = int64_t{1} << 28;
  int64_t loop_trips = 1'000'000;
  // Elements written, window cells visited and products summed.
  int64_t steps = int64_t{1} << 36;
};

}  // namespace misfold

#endif  // MISFOLD_VALUE_LIMITS_H_
