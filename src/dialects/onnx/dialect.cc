#include "dialects/onnx/dialect.h"

#include "dialects/list.h"
#include "dialects/onnx/control.h"
#include "dialects/onnx/listing.h"
#include "dialects/onnx/ops/families.h"
#include "dialects/onnx/random.h"
#include "dialects/onnx/reader.h"
#include "dialects/onnx/sizes.h"
#include "dialects/onnx/tensor_proto.h"
#include "dialects/onnx/writer.h"

namespace misfold {
namespace {

constexpr absl::string_view kOnnxName = "onnx";

// Takes the bytes, so that they are freed before any weight is copied.
absl::StatusOr<OnnxModel> ModelOf(GraphBytes& file) {
  const std::string bytes = std::move(file.bytes);
  return file.path.empty() ? OnnxModel::Parse(bytes)
                           : OnnxModel::OfFile(file.path, bytes);
}

absl::StatusOr<Model> ReadModel(GraphBytes file) {
  MISFOLD_ASSIGN_OR_RETURN(const OnnxModel model, ModelOf(file));
  absl::StatusOr<std::vector<DeclaredInput>> inputs = model.AllInputs();
  MISFOLD_RETURN_IF_ERROR(At(file.name, inputs.status()));
  const auto bind = [model, name = file.name, make_inputs = file.make_inputs](
                        std::vector<Node> parameters) -> absl::StatusOr<Graph> {
    absl::StatusOr<Graph> graph =
        GraphOfUsersModel(model, std::move(parameters), make_inputs);
    MISFOLD_RETURN_IF_ERROR(At(name, graph.status()));
    graph->original = std::make_shared<const Graph::Original>(
        Graph::Original{Fingerprint(*graph), model.Serialize()});
    return graph;
  };
  Model read = {.inputs = *std::move(inputs), .bind = bind};
  AddSizeHints(model, read);
  return read;
}

absl::StatusOr<Graph> ReadRewrittenModel(
    GraphBytes file, const std::vector<const Graph*>& relatives) {
  MISFOLD_ASSIGN_OR_RETURN(const OnnxModel model, ModelOf(file));
  absl::StatusOr<Graph> graph = GraphOfRewrittenModel(model, relatives);
  // A checker passes a model whose input was renamed, but callers cannot feed
  // it.
  if (const auto inputs = model.Inputs();
      file.path.empty() && !graph.ok() && inputs.ok() &&
      !CheckNeedsNoOtherInput(*inputs, *relatives[0]).ok())
    return RefusedSizesError(graph.status().message());
  const absl::Status status =
      CheckTakesSizes(model, *relatives[0], graph.status());
  MISFOLD_RETURN_IF_ERROR(file.path.empty() ? status : At(file.name, status));
  return graph;
}

}  // namespace

void AddOnnxOps(std::vector<Op>& ops) {
  // The core op `constant` is an initializer, and this one is a node.
  Op constant = *absl::c_find_if(
      ops, [](const Op& op) { return op.role == Role::kConstant; });
  constant.plainer = std::exchange(constant.name, "Constant");
  constant.dialect = kOnnxName;
  ops.push_back(std::move(constant));
  for (Schema& schema : onnx_ops::AllSchemas()) {
    Op& op = ops.emplace_back(kit::MakeOp(std::move(schema)));
    op.dialect = kOnnxName;
    op.onnx = op.schema;
  }
  for (auto family : {OnnxControlOps, OnnxRandomOps}) {
    for (Op& op : family()) {
      op.dialect = kOnnxName;
      op.onnx = op.schema;
      ops.push_back(std::move(op));
    }
  }
}

const Dialect& OnnxDialect() {
  static const Dialect* const dialect =
      new Dialect{.name = kOnnxName,
                  .title = "ONNX",
                  .one_graph = "an ONNX model",
                  .extensions = {".onnx", ".onnxtxt"},
                  .ops = Ops,
                  // NumPy, which ONNX's tools work in, has no bf16.
                  .search = {.types = kArrayTypes & ~Only(DType::kBF16),
                             .usual_types = Only(DType::kF32),
                             .usual_type_percent = 70,
                             .index_type = DType::kS64,
                             .first_version = kFirstOpset,
                             .last_version = kLastOpset,
                             .image_percent = 25,
                             .other_constant = "Constant",
                             .has_fusions = true,
                             .pass_names_rule = true,
                             .identity = "Identity",
                             .placeholder = "Abs",
                             .example = "Pad",
                             .motif_percent = 70,
                             .has_open_inputs = true,
                             .reshape = "Reshape"},
                  .read = ReadModel,
                  .write = WriteOnnx,
                  .recognizes =
                      [](const GraphBytes& file) {
                        return IsOnnxFile(file.path, file.bytes);
                      },
                  .read_rewritten = ReadRewrittenModel,
                  .write_text = WriteOnnxText,
                  .input_names = OnnxInputNames,
                  .array_extension = ".pb",
                  .read_array = ParseTensorProto,
                  .answers_with_whole_models = true,
                  .node_texts = OnnxNodeTexts};
  return *dialect;
}

}  // namespace misfold
