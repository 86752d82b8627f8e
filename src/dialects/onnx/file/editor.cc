#include "dialects/onnx/file/editor.h"

#include "dialects/onnx/file/metadata.h"
#include "dialects/onnx/file/moves.h"
#include "dialects/onnx/tensor_proto.h"
#include "support/status.h"

namespace misfold {
namespace onnx_file {
namespace {

// A Constant may list its numbers in place of a tensor.
void ListsToTensors(onnx::ModelProto& model) {
  ForEach<onnx::AttributeProto>(model, [](onnx::AttributeProto& attribute) {
    const bool is_float = attribute.name() == "value_floats";
    if ((!is_float && attribute.name() != "value_ints") ||
        attribute.has_ref_attr_name())
      return;
    onnx::TensorProto& tensor = *attribute.mutable_t();
    tensor.set_data_type(TypeToOnnx(is_float ? DType::kF32 : DType::kS64));
    tensor.add_dims(attribute.floats_size() + attribute.ints_size());
    tensor.mutable_float_data()->Swap(attribute.mutable_floats());
    tensor.mutable_int64_data()->Swap(attribute.mutable_ints());
    attribute.set_name("value");
    attribute.set_type(onnx::AttributeProto::TENSOR);
  });
}

absl::StatusOr<Graph> ReplaceArraysOfModel(const Graph& graph,
                                           ArrayReplacer replace) {
  Draft draft = Draft::Of(graph);
  ListsToTensors(draft.model);
  ForEach<onnx::TensorProto>(draft.model, [&](onnx::TensorProto& proto) {
    const absl::StatusOr<Tensor> old = TensorFromProto(proto);
    const Tensor value = old.ok() ? replace(*old, false) : Tensor();
    if (value.has_value()) SetNumbers(value, proto);
  });
  for (auto& input : draft.inputs) {
    if (Tensor value = replace(input.second, true); value.has_value())
      input.second = std::move(value);
  }
  MISFOLD_ASSIGN_OR_RETURN(Graph edited, draft.Read());
  MISFOLD_REQUIRE(edited.result_shape() == graph.result_shape(),
                  "those numbers decide a shape");
  return edited;
}

Tensors ConstantsOfModel(const Graph& graph) {
  Draft draft = Draft::Of(graph);
  ListsToTensors(draft.model);
  Tensors constants;
  ForEach<onnx::TensorProto>(draft.model, [&](const onnx::TensorProto& proto) {
    // One of a type that misfold lacks counts as its bytes.
    absl::StatusOr<Tensor> value = TensorFromProto(proto);
    if (!value.ok()) {
      const std::string bytes = proto.SerializeAsString();
      value = Tensor::FromBytes(Shape(DType::kU8, {std::ssize(bytes)}), bytes);
    }
    if (value.ok()) constants.push_back(*std::move(value));
  });
  return constants;
}

PublicFile ModelWithoutMetadata(const Graph& graph) {
  Draft draft = Draft::Of(graph);
  PublicFile file = {.new_labels = RemoveMetadata(draft.model)};
  file.bytes = draft.model.SerializeAsString();
  return file;
}

}  // namespace
}  // namespace onnx_file

const FileEditor& OnnxFileEditor() {
  static const FileEditor* const editor = new FileEditor{
      .moves = {onnx_file::KeepFewerNodes, onnx_file::KeepOneOutput,
                onnx_file::SkipNodes, onnx_file::DropDescriptions,
                onnx_file::ShrinkSizes, onnx_file::UsePlainNames},
      .replace_arrays = onnx_file::ReplaceArraysOfModel,
      .constants = onnx_file::ConstantsOfModel,
      .without_metadata = onnx_file::ModelWithoutMetadata};
  return *editor;
}

}  // namespace misfold
