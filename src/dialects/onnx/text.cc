// ONNX's text syntax, which libonnx 1.12 reads but does not print.

#include "value/text.h"

#include <onnx/onnx_pb.h>

#include "absl/strings/ascii.h"
#include "absl/strings/str_join.h"
#include "dialects/onnx/model.h"
#include "dialects/onnx/tensor_proto.h"
#include "dialects/onnx/writer.h"
#include "support/status.h"
#include "value/bitwise.h"

namespace misfold {
namespace {

template <typename Items, typename Function>
std::string Joined(const Items& items, Function text_of) {
  return absl::StrJoin(items, ", ", [&](std::string* out, const auto& item) {
    *out += text_of(item);
  });
}

// The parser tells a float from an integer by its point.
std::string FloatText(DType type, double value) {
  std::string text = ElementText(type, Element::Real(value));
  return text.find_first_of(".n") == std::string::npos
             ? text.insert(std::min(text.find('e'), text.size()), ".0")
             : text;
}

template <typename Dims>
std::string TypeText(int type, const Dims& dims) {
  const std::string name =
      absl::AsciiStrToLower(onnx::TensorProto::DataType_Name(type));
  return dims.empty() ? name
                      : absl::StrCat(name, "[", absl::StrJoin(dims, ","), "]");
}

std::string InfoText(const onnx::ValueInfoProto& info) {
  std::vector<int64_t> dims;
  for (const auto& dim : info.type().tensor_type().shape().dim())
    dims.push_back(dim.dim_value());
  return absl::StrCat(TypeText(info.type().tensor_type().elem_type(), dims),
                      " ", info.name());
}

std::string TensorProtoText(const onnx::TensorProto& proto) {
  const Tensor tensor = TensorFromProto(proto).value();
  const DType type = tensor.type();
  const std::string values = Joined(tensor.elements(), [&](const Element& x) {
    if (type == DType::kPred || (IsFloat(type) && ByteWidth(type) == 2))
      return absl::StrCat(ToBitPattern(type, x));
    return IsFloat(type) ? FloatText(type, x.real()) : ElementText(type, x);
  });
  return absl::StrCat(TypeText(proto.data_type(), proto.dims()),
                      proto.name().empty() ? "" : " " + proto.name() + " =",
                      " {", values, "}");
}

std::string AttributeText(const onnx::AttributeProto& attribute) {
  const auto real = [](float value) { return FloatText(DType::kF32, value); };
  const std::string start = attribute.name() + " = ";
  if (attribute.has_t()) return start + TensorProtoText(attribute.t());
  if (attribute.has_s()) return absl::StrCat(start, "\"", attribute.s(), "\"");
  if (attribute.has_f()) return start + real(attribute.f());
  if (attribute.has_i()) return absl::StrCat(start, attribute.i());
  return absl::StrCat(start, "[", absl::StrJoin(attribute.ints(), ", "),
                      Joined(attribute.floats(), real), "]");
}

}  // namespace

absl::StatusOr<std::string> WriteOnnxText(const Graph& graph) {
  Graph rewritten = graph;
  rewritten.original = nullptr;
  MISFOLD_ASSIGN_OR_RETURN(const std::string bytes, WriteOnnx(rewritten));
  MISFOLD_ASSIGN_OR_RETURN(const OnnxModel model, OnnxModel::Parse(bytes));
  const onnx::GraphProto& proto = model.proto().graph();
  std::string text = absl::StrCat(
      "<ir_version: ", model.proto().ir_version(), ", opset_import: [",
      Joined(model.proto().opset_import(),
             [](const auto& import) {
               return absl::StrCat("\"", import.domain(),
                                   "\" : ", import.version());
             }),
      "]>\nmain (", Joined(proto.input(), InfoText), ") => (",
      Joined(proto.output(), InfoText), ")\n");
  if (!proto.initializer().empty())
    absl::StrAppend(&text, "<", Joined(proto.initializer(), TensorProtoText),
                    ">\n");
  text += "{\n";
  for (const onnx::NodeProto& node : proto.node()) {
    absl::StrAppend(&text, "  ", absl::StrJoin(node.output(), ", "), " = ",
                    node.domain(), node.domain().empty() ? "" : ".",
                    node.op_type(),
                    node.attribute().empty()
                        ? ""
                        : "<" + Joined(node.attribute(), AttributeText) + ">",
                    "(", absl::StrJoin(node.input(), ", "), ")\n");
  }
  return text + "}\n";
}

}  // namespace misfold
