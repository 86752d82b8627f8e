// LiteRT's builtin ops, from MLIR or from a .tflite file.

#ifndef MISFOLD_DIALECTS_MLIR_TFL_DIALECT_H_
#define MISFOLD_DIALECTS_MLIR_TFL_DIALECT_H_

#include "ir/dialect.h"

namespace misfold {

const Dialect& TflDialect();
void AddTflOps(std::vector<Op>& ops);

}  // namespace misfold

#endif  // MISFOLD_DIALECTS_MLIR_TFL_DIALECT_H_
