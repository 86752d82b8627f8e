// One op can convert between all types. An optimizer then has separate code,
// and separate defects, for each kind of conversion.

#ifndef MISFOLD_DIALECTS_CONVERSION_KIND_H_
#define MISFOLD_DIALECTS_CONVERSION_KIND_H_

#include "absl/strings/string_view.h"
#include "ir/graph.h"

namespace misfold {

// Such as "to pred", for a finding's id. Empty for a conversion within the
// integers or the floats, for any other op, and in the dialects whose released
// ids do not have it.
absl::string_view ConversionKind(const Graph& graph, NodeId id);

}  // namespace misfold

#endif  // MISFOLD_DIALECTS_CONVERSION_KIND_H_
