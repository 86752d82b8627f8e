// TOSA 1.0, as MLIR has it (docs/formats.md).

#ifndef MISFOLD_DIALECTS_MLIR_TOSA_DIALECT_H_
#define MISFOLD_DIALECTS_MLIR_TOSA_DIALECT_H_

#include "ir/dialect.h"

namespace misfold {

const Dialect& TosaDialect();
void AddTosaOps(std::vector<Op>& ops);

}  // namespace misfold

#endif  // MISFOLD_DIALECTS_MLIR_TOSA_DIALECT_H_
