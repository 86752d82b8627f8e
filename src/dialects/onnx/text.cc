// ONNX's text syntax, which libonnx 1.12 reads but does not print.

#include "value/text.h"

#include <onnx/onnx_pb.h>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "dialects/onnx/model.h"
#include "dialects/onnx/tensor_proto.h"
#include "dialects/onnx/traversal.h"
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

std::string QuotedText(const std::string& text) {
  return absl::StrCat(
      "\"", absl::StrReplaceAll(text, {{"\\", "\\\\"}, {"\"", "\\\""}}), "\"");
}

std::string NameText(const std::string& name) {
  const bool is_word = absl::c_all_of(
      name, [](char c) { return absl::ascii_isalnum(c) || c == '_'; });
  return is_word && (name.empty() || !absl::ascii_isdigit(name[0]))
             ? name
             : QuotedText(name);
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
  const onnx::TypeProto::Tensor& type = info.type().tensor_type();
  std::vector<std::string> dims;
  for (const auto& dim : type.shape().dim())
    dims.push_back(dim.has_dim_value()   ? absl::StrCat(dim.dim_value())
                   : dim.has_dim_param() ? NameText(dim.dim_param())
                                         : "?");
  // Empty brackets leave the rank open.
  return absl::StrCat(TypeText(type.elem_type(), dims),
                      type.has_shape() ? " " : "[] ", NameText(info.name()));
}

std::string TensorProtoText(const onnx::TensorProto& proto) {
  const Tensor tensor = TensorFromProto(proto).value();
  const DType type = tensor.type();
  const std::string values = Joined(tensor.elements(), [&](const Element& x) {
    if (type == DType::kPred || (IsFloat(type) && ByteWidth(type) == 2))
      return absl::StrCat(ToBitPattern(type, x));
    return IsFloat(type) ? FloatText(type, x.real()) : ElementText(type, x);
  });
  return absl::StrCat(
      TypeText(proto.data_type(), proto.dims()),
      proto.name().empty() ? "" : " " + NameText(proto.name()) + " =", " {",
      values, "}");
}

std::string GraphProtoText(const onnx::GraphProto& graph,
                           const std::string& indent);

std::string AttributeText(const onnx::AttributeProto& attribute,
                          const std::string& indent) {
  const auto real = [](float value) { return FloatText(DType::kF32, value); };
  const std::string start = attribute.name() + " = ";
  if (attribute.has_g())
    return absl::StrCat("\n", indent, start,
                        GraphProtoText(attribute.g(), indent));
  if (attribute.has_t()) return start + TensorProtoText(attribute.t());
  if (attribute.has_s()) return start + QuotedText(attribute.s());
  if (attribute.has_f()) return start + real(attribute.f());
  if (attribute.has_i()) return absl::StrCat(start, attribute.i());
  return absl::StrCat(start, "[", absl::StrJoin(attribute.ints(), ", "),
                      Joined(attribute.floats(), real), "]");
}

std::string NodeProtoText(const onnx::NodeProto& node,
                          const std::string& indent) {
  std::string attributes =
      Joined(node.attribute(), [&](const onnx::AttributeProto& attribute) {
        return AttributeText(attribute, indent + "  ");
      });
  if (!attributes.empty())
    attributes = absl::StrCat(
        "<", absl::StrReplaceAll(attributes, {{", \n", ",\n"}}), ">");
  const bool omits_first = node.input_size() > 0 && node.input(0).empty();
  const std::string inputs = absl::StrCat("(", omits_first ? "\"\"" : "",
                                          Joined(node.input(), NameText), ")");
  // Subgraphs read best after the inputs.
  const bool has_subgraph = absl::StrContains(attributes, '\n');
  return absl::StrCat(
      indent, Joined(node.output(), NameText), " = ", node.domain(),
      node.domain().empty() ? "" : ".", node.op_type(),
      has_subgraph ? inputs + " " + attributes : attributes + inputs, "\n");
}

std::string GraphProtoText(const onnx::GraphProto& graph,
                           const std::string& indent) {
  std::string text = absl::StrCat(NameText(graph.name()), " (",
                                  Joined(graph.input(), InfoText), ") => (",
                                  Joined(graph.output(), InfoText), ")\n");
  if (!graph.initializer().empty())
    absl::StrAppend(&text, indent, "<",
                    Joined(graph.initializer(), TensorProtoText), ">\n");
  absl::StrAppend(&text, indent, "{\n");
  for (const onnx::NodeProto& node : graph.node())
    text += NodeProtoText(node, indent + "  ");
  return absl::StrCat(text, indent, "}");
}

bool IsPrintable(const onnx::ModelProto& model) {
  const auto is_array = [](const onnx::TensorProto& tensor) {
    return TensorFromProto(tensor).ok();
  };
  const auto is_typed = [](const onnx::ValueInfoProto& info) {
    return TypeFromOnnx(info.type().tensor_type().elem_type()).ok();
  };
  const auto is_plain = [&](const onnx::AttributeProto& attribute) {
    return attribute.has_t()
               ? is_array(attribute.t())
               : attribute.has_g() || attribute.has_s() || attribute.has_f() ||
                     attribute.has_i() ||
                     attribute.type() == onnx::AttributeProto::INTS ||
                     attribute.type() == onnx::AttributeProto::FLOATS;
  };
  bool is_printable = model.functions().empty();
  ForEachGraph(model, [&](const onnx::GraphProto& graph) {
    is_printable =
        is_printable && absl::c_all_of(graph.initializer(), is_array) &&
        absl::c_all_of(graph.input(), is_typed) &&
        absl::c_all_of(graph.output(), is_typed) &&
        absl::c_all_of(graph.node(), [&](const onnx::NodeProto& node) {
          return absl::c_all_of(node.attribute(), is_plain);
        });
  });
  return is_printable;
}

// A model that holds what this file cannot print is written anew, which fixes
// its open sizes.
absl::StatusOr<OnnxModel> PrintableModel(Graph graph) {
  MISFOLD_ASSIGN_OR_RETURN(std::string bytes, WriteOnnx(graph));
  MISFOLD_ASSIGN_OR_RETURN(OnnxModel model, OnnxModel::Parse(bytes));
  if (graph.original == nullptr || IsPrintable(model.proto())) return model;
  graph.original = nullptr;
  MISFOLD_ASSIGN_OR_RETURN(bytes, WriteOnnx(graph));
  return OnnxModel::Parse(bytes);
}

}  // namespace

absl::StatusOr<std::string> WriteOnnxText(const Graph& graph) {
  MISFOLD_ASSIGN_OR_RETURN(const OnnxModel model, PrintableModel(graph));
  return absl::StrCat("<ir_version: ", model.proto().ir_version(),
                      ", opset_import: [",
                      Joined(model.proto().opset_import(),
                             [](const auto& import) {
                               return absl::StrCat(QuotedText(import.domain()),
                                                   " : ", import.version());
                             }),
                      "]>\n", GraphProtoText(model.proto().graph(), ""), "\n");
}

}  // namespace misfold
