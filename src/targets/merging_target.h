// For an optimizer with a high fixed cost for each module. Puts a batch of
// graphs side by side in one module, and takes each stage's result apart again.
// Graphs in one module affect each other's rewrites, so a request with a trace
// always runs alone.

#ifndef MISFOLD_TARGETS_MERGING_TARGET_H_
#define MISFOLD_TARGETS_MERGING_TARGET_H_

#include "targets/target.h"

namespace misfold {

std::unique_ptr<Target> MergeBatches(std::unique_ptr<Target> target);

}  // namespace misfold

#endif  // MISFOLD_TARGETS_MERGING_TARGET_H_
