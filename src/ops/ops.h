// The table of every op that misfold knows.

#ifndef MISFOLD_OPS_OPS_H_
#define MISFOLD_OPS_OPS_H_

#include "ir/op.h"

namespace misfold {

const OpTable& Ops();

}  // namespace misfold

#endif  // MISFOLD_OPS_OPS_H_
