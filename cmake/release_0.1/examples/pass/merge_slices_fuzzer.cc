#include "embed/libfuzzer.h"
#include "merge_slices.h"

MISFOLD_FUZZ_PASS(MergeSlices)
