// Reduces the target's options. Each function gives whether it improved `best`.

#ifndef MISFOLD_REDUCE_FEWER_OPTIONS_H_
#define MISFOLD_REDUCE_FEWER_OPTIONS_H_

#include "reduce/best_case.h"

namespace misfold {

bool ShrinkOptions(BestCase& best);
// Where several members of a list are needed, most only prepare the graph for
// the one at fault. So prefer a case that needs just one member, even if its
// graph is larger.
bool Isolate(BestCase& best);
bool TryWithOtherOptions(BestCase& best, const Graph& graph);
bool ShrinkWithOtherOptions(BestCase& best);

}  // namespace misfold

#endif  // MISFOLD_REDUCE_FEWER_OPTIONS_H_
