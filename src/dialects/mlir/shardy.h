// JAX states shardings with the ops of Shardy, which few `opt` tools have.

#ifndef MISFOLD_DIALECTS_MLIR_SHARDY_H_
#define MISFOLD_DIALECTS_MLIR_SHARDY_H_

#include <string>

namespace misfold::mlir {

// Respells the ops that only annotate, each within its line. A tool that lacks
// the dialect can then pass them through.
std::string WithShardyOpsInGenericForm(std::string text);

}  // namespace misfold::mlir

#endif  // MISFOLD_DIALECTS_MLIR_SHARDY_H_
