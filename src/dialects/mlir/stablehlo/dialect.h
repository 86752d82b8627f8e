// StableHLO. Its graphs have the core ops, and its files are MLIR.

#ifndef MISFOLD_DIALECTS_MLIR_STABLEHLO_DIALECT_H_
#define MISFOLD_DIALECTS_MLIR_STABLEHLO_DIALECT_H_

#include "ir/dialect.h"

namespace misfold {

const Dialect& StableHloDialect();

// Adds the op that means something else than its counterpart in HLO.
void AddStableHloOps(std::vector<Op>& ops);

}  // namespace misfold

#endif  // MISFOLD_DIALECTS_MLIR_STABLEHLO_DIALECT_H_
