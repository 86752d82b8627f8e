// The fields of a node as ONNX's attributes and inputs, read and written.

#ifndef MISFOLD_DIALECTS_ONNX_ATTRIBUTES_H_
#define MISFOLD_DIALECTS_ONNX_ATTRIBUTES_H_

#include "absl/status/status.h"
#include "ir/op.h"

namespace onnx {
class NodeProto;
}

namespace misfold {

// The field that the input at this position gives; -1 for an operand.
int FieldOfInput(const Op& op, int position);

// False if the op has no such field.
bool SetOwnField(absl::string_view name, Ints values, Node& node);
bool HasOwnFlag(absl::string_view name, const Node& node);

// Sets every field, to ONNX's default where there is no attribute.
absl::Status ReadAttributes(const onnx::NodeProto& proto, Node& node);
absl::Status ReadInputField(const Tensor& value, int field, Node& node);
void CountAxesFromStart(int operand_rank, Node& node);

// The field as ONNX states it. Nothing where it is left to its default.
std::optional<Ints> StatedValues(const Node& node, int field, int operand_rank);
void WriteAttribute(const Node& node, int field, const Ints& values,
                    onnx::NodeProto& proto);
Tensor InputFieldValue(const Node& node, int field, const Ints& values);

}  // namespace misfold

#endif  // MISFOLD_DIALECTS_ONNX_ATTRIBUTES_H_
