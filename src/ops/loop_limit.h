// Stops a loop that does much work and has no end in sight.

#ifndef MISFOLD_OPS_LOOP_LIMIT_H_
#define MISFOLD_OPS_LOOP_LIMIT_H_

#include "ir/op.h"

namespace misfold {

// The limit on trips alone would let a loop over large arrays run for minutes.
class LoopLimit {
 public:
  LoopLimit(const Node& loop, Evaluator& evaluator)
      : loop_(loop), evaluator_(evaluator) {}

  // Call it after each trip, with the state before and after it.
  absl::Status Check(const Tensor& before, const Tensor& after);

 private:
  const Node& loop_;
  Evaluator& evaluator_;
  int64_t trips_ = 0;
  int64_t elements_of_a_trip_ = 0;
  bool is_counted_ = false;
};

}  // namespace misfold

#endif  // MISFOLD_OPS_LOOP_LIMIT_H_
