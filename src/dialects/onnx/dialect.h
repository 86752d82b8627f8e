// ONNX models, binary and as text.

#ifndef MISFOLD_DIALECTS_ONNX_DIALECT_H_
#define MISFOLD_DIALECTS_ONNX_DIALECT_H_

#include "ir/dialect.h"

namespace misfold {

const Dialect& OnnxDialect();

// `ops` must have the core ops.
void AddOnnxOps(std::vector<Op>& ops);

}  // namespace misfold

#endif  // MISFOLD_DIALECTS_ONNX_DIALECT_H_
