#include "dialects/onnx/text_parser.h"

#include "absl/algorithm/container.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "dialects/onnx/functions.h"
#include "dialects/onnx/text_scanner.h"
#include "dialects/onnx/traversal.h"
#include "support/status.h"
#include "value/limits.h"

namespace misfold {
namespace {

// In the order of TensorProto.DataType, from 1.
constexpr auto kElementTypeWords =
    std::to_array<absl::string_view>({"float",        "uint8",
                                      "int8",         "uint16",
                                      "int16",        "int32",
                                      "int64",        "string",
                                      "bool",         "float16",
                                      "double",       "uint32",
                                      "uint64",       "complex64",
                                      "complex128",   "bfloat16",
                                      "float8e4m3fn", "float8e4m3fnuz",
                                      "float8e5m2",   "float8e5m2fnuz",
                                      "uint4",        "int4",
                                      "float4e2m1",   "float8e8m0",
                                      "uint2",        "int2"});

// Zero for any other word.
int ElementTypeCode(absl::string_view word) {
  const auto* found = absl::c_find(kElementTypeWords, word);
  return found == kElementTypeWords.end()
             ? 0
             : static_cast<int>(found - kElementTypeWords.begin()) + 1;
}

class ModelTextParser {
 public:
  explicit ModelTextParser(const Source& source) : in_(source) {}

  absl::Status Parse(onnx::ModelProto& model) && {
    ReadHeader([&](absl::string_view key) { return ReadField(key, model); });
    ReadGraph(*model.mutable_graph());
    while (!in_.AtEnd()) ReadFunction(*model.add_functions());
    return in_.error();
  }

 private:
  using Attribute = onnx::AttributeProto;
  using Names = google::protobuf::RepeatedPtrField<std::string>;
  using Pairs =
      google::protobuf::RepeatedPtrField<onnx::StringStringEntryProto>;
  using Imports = google::protobuf::RepeatedPtrField<onnx::OperatorSetIdProto>;

  void List(char open, char close, absl::FunctionRef<void()> read_item) {
    in_.Expect(open);
    if (++depth_ > kMaxNesting)
      in_.FailAt(
          in_.Position(),
          BeyondLimit("brackets nest beyond the limit of ", kMaxNesting));
    if (in_.ok()) in_.ItemsUntil(close, read_item);
    --depth_;
  }

  void OptionalList(char open, char close,
                    absl::FunctionRef<void()> read_item) {
    if (in_.Peek() == open) List(open, close, read_item);
  }

  void ExpectArrow() {
    if (!in_.Accept("=>")) in_.FailExpecting("'=>'");
  }

  // `read_value` returns false for a key that it does not know.
  void ReadHeader(absl::FunctionRef<bool(absl::string_view)> read_value) {
    OptionalList('<', '>', [&] {
      const size_t start = in_.Position();
      const std::string key = in_.Name("a field, such as opset_import");
      in_.Expect(':');
      if (!read_value(key))
        in_.FailAt(start, Invalid("there is no field '", key, "'"));
    });
  }

  void ReadPairs(Pairs& pairs) {
    List('[', ']', [&] {
      onnx::StringStringEntryProto& pair = *pairs.Add();
      pair.set_key(in_.String());
      in_.Expect(':');
      pair.set_value(in_.String());
    });
  }

  void ReadImports(Imports& imports) {
    List('[', ']', [&] {
      onnx::OperatorSetIdProto& import = *imports.Add();
      import.set_domain(in_.String());
      in_.Expect(':');
      import.set_version(in_.Integer());
    });
  }

  // The fields that a model and a function both have.
  template <typename Message>
  bool ReadCommonField(absl::string_view key, Message& message) {
    if (key == "opset_import") {
      ReadImports(*message.mutable_opset_import());
    } else if (key == "domain") {
      message.set_domain(in_.String());
    } else if (key == "doc_string") {
      message.set_doc_string(in_.String());
    } else {
      return false;
    }
    return true;
  }

  bool ReadField(absl::string_view key, onnx::ModelProto& model) {
    if (key == "ir_version") {
      model.set_ir_version(in_.Integer());
    } else if (key == "model_version") {
      model.set_model_version(in_.Integer());
    } else if (key == "producer_name") {
      model.set_producer_name(in_.String());
    } else if (key == "producer_version") {
      model.set_producer_version(in_.String());
    } else if (key == "metadata_props") {
      ReadPairs(*model.mutable_metadata_props());
    } else {
      return ReadCommonField(key, model);
    }
    return true;
  }

  bool AtType() {
    const absl::string_view word = in_.PeekWord();
    return ElementTypeCode(word) != 0 || word == "seq" || word == "map" ||
           word == "optional" || word == "sparse_tensor";
  }

  int ReadElementType() {
    const int code = ElementTypeCode(in_.PeekWord());
    if (code == 0) in_.FailExpecting("a type, such as float[2,3]");
    in_.Word();
    return code;
  }

  // No brackets make a scalar, and empty ones leave the rank open.
  template <typename TensorType>
  void ReadTensorType(TensorType& type) {
    type.set_elem_type(ReadElementType());
    if (in_.Peek() != '[') type.mutable_shape();
    OptionalList('[', ']', [&] {
      onnx::TensorShapeProto::Dimension& dim = *type.mutable_shape()->add_dim();
      if (absl::ascii_isdigit(in_.Peek()) || in_.Peek() == '-') {
        dim.set_dim_value(in_.Integer());
      } else if (!in_.Accept('?')) {
        dim.set_dim_param(in_.Name("a size"));
      }
    });
  }

  void ReadType(onnx::TypeProto& type) {
    if (!AtType() || ElementTypeCode(in_.PeekWord()) != 0)
      return ReadTensorType(*type.mutable_tensor_type());
    const absl::string_view kind = in_.Word();
    List('(', ')', [&] {
      if (kind == "seq") {
        ReadType(*type.mutable_sequence_type()->mutable_elem_type());
      } else if (kind == "optional") {
        ReadType(*type.mutable_optional_type()->mutable_elem_type());
      } else if (kind == "sparse_tensor") {
        ReadTensorType(*type.mutable_sparse_tensor_type());
      } else if (!type.has_map_type()) {
        type.mutable_map_type()->set_key_type(ReadElementType());
      } else {
        ReadType(*type.mutable_map_type()->mutable_value_type());
      }
    });
  }

  onnx::ValueInfoProto ReadValueInfo() {
    onnx::ValueInfoProto info;
    if (AtType()) ReadType(*info.mutable_type());
    info.set_name(in_.Name("a name"));
    return info;
  }

  void ReadElement(onnx::TensorProto& tensor) {
    switch (tensor.data_type()) {
      case onnx::TensorProto::FLOAT:
      case onnx::TensorProto::COMPLEX64:
        return tensor.add_float_data(in_.Float());
      case onnx::TensorProto::DOUBLE:
      case onnx::TensorProto::COMPLEX128:
        return tensor.add_double_data(in_.Double());
      case onnx::TensorProto::INT64:
        return tensor.add_int64_data(in_.Integer());
      case onnx::TensorProto::UINT32:
      case onnx::TensorProto::UINT64:
        return tensor.add_uint64_data(in_.Unsigned());
      case onnx::TensorProto::STRING:
        return tensor.add_string_data(in_.String());
      default:
        // A float of 16 bits or fewer is written as its bit pattern.
        return tensor.add_int32_data(static_cast<int32_t>(in_.Integer()));
    }
  }

  // The values, or where they are stored.
  void ReadTensor(const onnx::ValueInfoProto& info, onnx::TensorProto& tensor) {
    const onnx::TypeProto::Tensor& type = info.type().tensor_type();
    if (!type.has_shape() ||
        !absl::c_all_of(type.shape().dim(),
                        [](const auto& dim) { return dim.has_dim_value(); }))
      return in_.FailAt(in_.Position(),
                        Invalid("values need a tensor type of fixed sizes"));
    tensor.set_name(info.name());
    tensor.set_data_type(type.elem_type());
    for (const auto& dim : type.shape().dim()) tensor.add_dims(dim.dim_value());
    if (in_.Peek() != '[') return List('{', '}', [&] { ReadElement(tensor); });
    tensor.set_data_location(onnx::TensorProto::EXTERNAL);
    ReadPairs(*tensor.mutable_external_data());
  }

  void ReadTypeOrTensor(Attribute& attribute, bool is_item) {
    onnx::ValueInfoProto info;
    ReadType(*info.mutable_type());
    if (absl::StrContains(",]>", in_.Peek())) {
      *(is_item ? attribute.add_type_protos() : attribute.mutable_tp()) =
          info.type();
      return attribute.set_type(is_item ? Attribute::TYPE_PROTOS
                                        : Attribute::TYPE_PROTO);
    }
    info.set_name(in_.OptionalName());
    in_.Accept('=');
    ReadTensor(info,
               *(is_item ? attribute.add_tensors() : attribute.mutable_t()));
    attribute.set_type(is_item ? Attribute::TENSORS : Attribute::TENSOR);
  }

  void ReadNumber(Attribute& attribute, bool is_item) {
    const Attribute::AttributeType real =
        is_item ? Attribute::FLOATS : Attribute::FLOAT;
    if (attribute.type() != real &&
        in_.PeekNumber().find_first_not_of("+-0123456789") ==
            absl::string_view::npos) {
      is_item ? attribute.add_ints(in_.Integer())
              : attribute.set_i(in_.Integer());
      return attribute.set_type(is_item ? Attribute::INTS : Attribute::INT);
    }
    // One float makes floats of the whole list.
    for (int64_t whole : attribute.ints())
      attribute.add_floats(static_cast<float>(whole));
    attribute.clear_ints();
    is_item ? attribute.add_floats(in_.Float()) : attribute.set_f(in_.Float());
    attribute.set_type(real);
  }

  // Whether a name comes next, and then the inputs of a graph.
  bool AtGraph() {
    const size_t start = in_.Position();
    const bool is_type = AtType() && ElementTypeCode(in_.PeekWord()) == 0;
    in_.OptionalName();
    const bool is_graph = !is_type && in_.Peek() == '(';
    in_.Rewind(start);
    return is_graph;
  }

  void ReadValue(Attribute& attribute, bool is_item) {
    if (AtGraph()) {
      ReadGraph(*(is_item ? attribute.add_graphs() : attribute.mutable_g()));
      attribute.set_type(is_item ? Attribute::GRAPHS : Attribute::GRAPH);
    } else if (in_.Peek() == '"') {
      is_item ? attribute.add_strings(in_.String())
              : attribute.set_s(in_.String());
      attribute.set_type(is_item ? Attribute::STRINGS : Attribute::STRING);
    } else if (AtType()) {
      ReadTypeOrTensor(attribute, is_item);
    } else if (!in_.PeekNumber().empty()) {
      ReadNumber(attribute, is_item);
    } else {
      in_.FailExpecting("the value of an attribute");
    }
  }

  // What follows its name.
  void ReadAttribute(Attribute& attribute) {
    const size_t start = in_.Position();
    Attribute::AttributeType stated = Attribute::UNDEFINED;
    if (in_.Accept(':')) {
      if (!Attribute::AttributeType_Parse(absl::AsciiStrToUpper(in_.Word()),
                                          &stated))
        in_.FailAt(start, Invalid("attributes have no such type"));
      attribute.set_type(stated);
    }
    in_.Expect('=');
    if (in_.Accept('@'))
      return attribute.set_ref_attr_name(in_.Name("an attribute"));
    if (in_.Peek() == '[') {
      List('[', ']', [&] { ReadValue(attribute, /*is_item=*/true); });
    } else {
      ReadValue(attribute, /*is_item=*/false);
    }
    if (!attribute.has_type())
      in_.FailAt(start, Invalid("an empty list needs its type, as in "
                                "axes: ints = []"));
    if (stated != Attribute::UNDEFINED && stated != attribute.type())
      in_.FailAt(start, Invalid("the value is not of this type"));
  }

  void ReadAttributes(onnx::NodeProto& node) {
    OptionalList('<', '>', [&] {
      Attribute& attribute = *node.add_attribute();
      attribute.set_name(in_.Name("an attribute"));
      ReadAttribute(attribute);
    });
  }

  // An omitted one is empty, or has nothing between its commas.
  void ReadNames(char close, Names& names) {
    in_.ItemsUntil(close, [&] { *names.Add() = in_.OptionalName(); });
  }

  void ReadNode(onnx::NodeProto& node) {
    OptionalList('[', ']', [&] { node.set_name(in_.Name("the node's name")); });
    ReadNames('=', *node.mutable_output());
    node.set_op_type(in_.Name("an op"));
    while (in_.Accept('.')) {
      node.set_domain(absl::StrCat(node.domain(), node.has_domain() ? "." : "",
                                   node.op_type()));
      node.set_op_type(in_.Name("an op"));
    }
    if (in_.Accept(':'))
      node.mutable_unknown_fields()->AddLengthDelimited(
          kOverloadOfNode, in_.Name("an overload"));
    ReadAttributes(node);
    in_.Expect('(');
    ReadNames(')', *node.mutable_input());
    ReadAttributes(node);
  }

  void ReadNodes(ProtoNodes& nodes) {
    in_.Expect('{');
    while (in_.ok() && !in_.Accept('}')) {
      if (in_.AtEnd()) in_.FailExpecting("a node or '}'");
      ReadNode(*nodes.Add());
    }
  }

  void ReadGraph(onnx::GraphProto& graph) {
    graph.set_name(in_.OptionalName());
    List('(', ')', [&] {
      const onnx::ValueInfoProto& input = *graph.add_input() = ReadValueInfo();
      if (in_.Accept('=')) ReadTensor(input, *graph.add_initializer());
    });
    ExpectArrow();
    List('(', ')', [&] { *graph.add_output() = ReadValueInfo(); });
    OptionalList('<', '>', [&] {
      const onnx::ValueInfoProto info = ReadValueInfo();
      if (in_.Accept('=')) return ReadTensor(info, *graph.add_initializer());
      *graph.add_value_info() = info;
    });
    ReadNodes(*graph.mutable_node());
  }

  void ReadFunction(onnx::FunctionProto& function) {
    const auto add_field = [&](int number, const std::string& bytes) {
      function.mutable_unknown_fields()->AddLengthDelimited(number, bytes);
    };
    ReadHeader([&](absl::string_view key) {
      if (key != "overload") return ReadCommonField(key, function);
      add_field(kOverloadOfFunction, in_.String());
      return true;
    });
    function.set_name(in_.Name("a function"));
    OptionalList('<', '>', [&] {
      Attribute attribute;
      attribute.set_name(in_.Name("an attribute"));
      if (in_.Peek() != ':' && in_.Peek() != '=')
        return function.add_attribute(attribute.name());
      ReadAttribute(attribute);
      add_field(kDefaultsOfFunction, attribute.SerializeAsString());
    });
    // The types that a function states only repeat what its nodes give.
    List('(', ')', [&] { function.add_input(ReadValueInfo().name()); });
    ExpectArrow();
    List('(', ')', [&] { function.add_output(ReadValueInfo().name()); });
    OptionalList('<', '>', [&] { ReadValueInfo(); });
    ReadNodes(*function.mutable_node());
  }

  OnnxScanner in_;
  int depth_ = 0;
};

}  // namespace

absl::Status ParseOnnxText(absl::string_view text, absl::string_view name,
                           onnx::ModelProto& model) {
  const Source written(name, text);
  MISFOLD_RETURN_IF_ERROR(written.CheckIsText());
  const std::string code = WithoutOnnxComments(written.text());
  MISFOLD_REQUIRE(!absl::StripAsciiWhitespace(code).empty(), name,
                  ": the file is empty");
  const Source source(name, code);
  return ModelTextParser(source).Parse(model);
}

}  // namespace misfold
