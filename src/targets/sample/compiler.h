// The target `sample`: a small accelerator compiler with the stages import,
// lower and kernel. It is correct unless the option `faults` plants a bug.

#ifndef MISFOLD_TARGETS_SAMPLE_COMPILER_H_
#define MISFOLD_TARGETS_SAMPLE_COMPILER_H_

#include "targets/target.h"

namespace misfold::sample {

std::unique_ptr<Target> MakeCompiler();

}  // namespace misfold::sample

#endif  // MISFOLD_TARGETS_SAMPLE_COMPILER_H_
