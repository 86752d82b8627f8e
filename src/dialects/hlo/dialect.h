// XLA's HLO text. Its ops are the core ops.

#ifndef MISFOLD_DIALECTS_HLO_DIALECT_H_
#define MISFOLD_DIALECTS_HLO_DIALECT_H_

#include "ir/dialect.h"

namespace misfold {

const Dialect& HloDialect();

}  // namespace misfold

#endif  // MISFOLD_DIALECTS_HLO_DIALECT_H_
