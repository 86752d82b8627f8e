// The near misses that follow from PyTorch's own ways: Python numbers, type
// promotion, empty dims, and writes.

#ifndef MISFOLD_DIALECTS_ATEN_CHANGES_H_
#define MISFOLD_DIALECTS_ATEN_CHANGES_H_

#include "ir/dialect.h"

namespace misfold::aten {

void AddChanges(const Graph& graph, std::vector<Change>& changes);

}  // namespace misfold::aten

#endif  // MISFOLD_DIALECTS_ATEN_CHANGES_H_
