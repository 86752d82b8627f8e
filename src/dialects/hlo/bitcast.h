// bitcast is the one op whose result depends on layouts. Graphs have none, so
// the reader spells it as the transposes and reshape that it amounts to. A pass
// that ignores layouts can then be given a compiled module without a false
// alarm.

#ifndef MISFOLD_DIALECTS_HLO_BITCAST_H_
#define MISFOLD_DIALECTS_HLO_BITCAST_H_

#include "dialects/hlo/values.h"
#include "ir/op.h"

namespace misfold {

// Appends the nodes, and returns the last.
absl::StatusOr<NodeId> AppendBitcast(const OpTable& ops, Graph& graph,
                                     NodeId source, const Layout& source_layout,
                                     const Shape& result,
                                     const Layout& result_layout);

}  // namespace misfold

#endif  // MISFOLD_DIALECTS_HLO_BITCAST_H_
