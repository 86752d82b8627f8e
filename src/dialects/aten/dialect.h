// PyTorch's programs, as graphs of ATen ops.

#ifndef MISFOLD_DIALECTS_ATEN_DIALECT_H_
#define MISFOLD_DIALECTS_ATEN_DIALECT_H_

#include "ir/dialect.h"

namespace misfold {

const Dialect& AtenDialect();
void AddAtenOps(std::vector<Op>& ops);

}  // namespace misfold

#endif  // MISFOLD_DIALECTS_ATEN_DIALECT_H_
