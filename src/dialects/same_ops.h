#ifndef MISFOLD_DIALECTS_SAME_OPS_H_
#define MISFOLD_DIALECTS_SAME_OPS_H_

#include "ir/dialect.h"

namespace misfold {

// Whether a graph of one dialect is also a graph of the other, as with HLO and
// StableHLO.
inline bool HaveSameOps(const Dialect& a, const Dialect& b) {
  return &a == &b || (a.has_core_ops && b.has_core_ops);
}

}  // namespace misfold

#endif  // MISFOLD_DIALECTS_SAME_OPS_H_
