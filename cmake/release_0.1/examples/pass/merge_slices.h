// A pass with a bug, which the test and the fuzzer beside it find.

#ifndef MISFOLD_EXAMPLES_PASS_MERGE_SLICES_H_
#define MISFOLD_EXAMPLES_PASS_MERGE_SLICES_H_

#include "absl/status/statusor.h"
#include "ir/graph.h"

// Makes one slice of a slice of a slice.
absl::StatusOr<misfold::Graph> MergeSlices(misfold::Graph graph);

#endif  // MISFOLD_EXAMPLES_PASS_MERGE_SLICES_H_
