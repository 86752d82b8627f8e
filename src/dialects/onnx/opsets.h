// Which form of an op an opset has, and which opset a graph needs.

#ifndef MISFOLD_DIALECTS_ONNX_OPSETS_H_
#define MISFOLD_DIALECTS_ONNX_OPSETS_H_

#include "ir/op.h"

namespace misfold {

// The op that `name` stands for in `opset`, or null. An older form has the
// number of its version after a dash: "Clip" is "Clip-6" in opset 9.
const Op* OpInOpset(absl::string_view name, int opset);
// The op's name in a model, which lacks that number.
absl::string_view NameInModel(const Op& op);

// The graph's own opset, or the first later one that has all of its nodes.
int NeededOpset(const Graph& graph);
// Fails if that opset no longer has an older form that the graph uses.
absl::Status CheckOneOpsetSuffices(const Graph& graph);

}  // namespace misfold

#endif  // MISFOLD_DIALECTS_ONNX_OPSETS_H_
