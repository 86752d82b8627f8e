// Reductions beyond those of one core op. Reduced axes stay, with size 1.

#ifndef MISFOLD_OPS_KIT_REDUCTIONS_H_
#define MISFOLD_OPS_KIT_REDUCTIONS_H_

#include "ops/kit/schema.h"

namespace misfold::kit {

Value EuclideanNorm(Value x, const Ints& axes);
Value LogSumExp(Value x, const Ints& axes);

enum class Extreme { kLargest, kSmallest };
// The index of that element along `axis`, in s64. Of equal ones the first wins,
// or else the last.
Value IndexOfExtreme(Value x, int64_t axis, Extreme extreme,
                     bool last_wins = false);

// `x` sorted along `axis` with that extreme first, and the old index of each
// element, in s64. Equal elements keep their order.
struct Ranking {
  Value values;
  Value indices;
};
Ranking Ranked(Value x, int64_t axis, Extreme first);

// The running sum or product along `axis`. `op` is "add" or "multiply". If it
// is exclusive, an element does not count in its own result.
Value Cumulated(Value x, absl::string_view op, int64_t axis, bool is_exclusive,
                bool is_reversed);

}  // namespace misfold::kit

#endif  // MISFOLD_OPS_KIT_REDUCTIONS_H_
