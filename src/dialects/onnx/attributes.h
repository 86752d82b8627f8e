// Converts between a node's fields and ONNX's attributes. Some fields are
// inputs in ONNX, such as the shape of Reshape.

#ifndef MISFOLD_DIALECTS_ONNX_ATTRIBUTES_H_
#define MISFOLD_DIALECTS_ONNX_ATTRIBUTES_H_

#include "absl/status/status.h"
#include "ir/op.h"

namespace onnx {
class NodeProto;
}

namespace misfold {

// The field that stores the ONNX input at this position, or -1 if that input is
// an ordinary operand.
int FieldOfInput(const Op& op, int position);

// Sets every field, to ONNX's default where there is no attribute.
absl::Status ReadAttributes(const onnx::NodeProto& proto, Node& node);
absl::Status ReadInputField(const Tensor& value, int field, Node& node);
void CountAxesFromStart(int operand_rank, Node& node);

// The rank of the first operand, whose axes a node's fields count.
inline int OperandRank(const Graph& graph, const Node& node) {
  return node.operands.empty() ? 0 : graph[node.operands[0]].shape.rank();
}

// The field's values as the model should write them. Nothing if the attribute
// should be omitted, so that its default applies.
std::optional<Ints> StatedValues(const Node& node, int field, int operand_rank);
void WriteAttribute(const Node& node, int field, const Ints& values,
                    onnx::NodeProto& proto);
Tensor InputFieldValue(const Node& node, int field, const Ints& values);

}  // namespace misfold

#endif  // MISFOLD_DIALECTS_ONNX_ATTRIBUTES_H_
