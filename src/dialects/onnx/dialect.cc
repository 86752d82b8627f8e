#include "dialects/onnx/dialect.h"

#include "dialects/list.h"
#include "dialects/onnx/control.h"
#include "dialects/onnx/file/editor.h"
#include "dialects/onnx/listing.h"
#include "dialects/onnx/ops/families.h"
#include "dialects/onnx/outputs.h"
#include "dialects/onnx/random.h"
#include "dialects/onnx/reader.h"
#include "dialects/onnx/sizes.h"
#include "dialects/onnx/tensor_proto.h"
#include "dialects/onnx/traversal.h"
#include "dialects/onnx/writer.h"
#include "ops/common.h"

namespace misfold {
namespace {

constexpr absl::string_view kOnnxName = "onnx";

// Takes the bytes, so that they are freed before any weight is copied.
absl::StatusOr<OnnxModel> ModelOf(GraphBytes& file) {
  const std::string bytes = std::move(file.bytes);
  return file.path.empty() ? OnnxModel::Parse(bytes)
                           : OnnxModel::OfFile(file.path, bytes);
}

bool HasBranches(const OnnxModel& model) {
  bool has_if = false;
  ForEachNode(model.proto(), [&](const onnx::NodeProto& node, int /*opset*/) {
    has_if = has_if || node.op_type() == "If";
  });
  return has_if;
}

// A model with another number of outputs is left to be a wrong shape.
absl::Status CheckKeepsOutputNames(const OnnxModel& model,
                                   const Graph& original) {
  const std::vector<std::string> wanted = OnnxOutputNames(original);
  const std::vector<std::string> names =
      InOrderOf(wanted, OutputNamesOf(model.proto()));
  if (names.size() != wanted.size() || names == wanted) return absl::OkStatus();
  const auto [before, after] = absl::c_mismatch(wanted, names);
  return MalformedRewriteError(
      absl::StrCat("output ", *before, " is now named ", *after));
}

absl::StatusOr<Model> ReadModel(GraphBytes file) {
  MISFOLD_ASSIGN_OR_RETURN(const OnnxModel model, ModelOf(file));
  absl::StatusOr<std::vector<DeclaredInput>> inputs = model.AllInputs();
  MISFOLD_RETURN_IF_ERROR(At(file.name, inputs.status()));
  const auto binder = [&](SizeReading reading) {
    return [model, reading, name = file.name, make_inputs = file.make_inputs](
               std::vector<Node> parameters) -> absl::StatusOr<Graph> {
      absl::StatusOr<Graph> graph =
          GraphOfUsersModel(model, std::move(parameters), make_inputs, reading);
      MISFOLD_RETURN_IF_ERROR(At(name, graph.status()));
      return graph;
    };
  };
  Model read = {.inputs = *std::move(inputs),
                .bind = binder(SizeReading::kFirst),
                .bind_second_reading = binder(SizeReading::kSecond)};
  if (HasBranches(model)) {
    read.taken_branches =
        [model, make_inputs = file.make_inputs](std::vector<Node> parameters) {
          return BranchesTakenIn(model, std::move(parameters), make_inputs);
        };
  }
  AddSizeHints(model, read);
  return read;
}

absl::StatusOr<Graph> ReadRewrittenModel(
    GraphBytes file, const std::vector<const Graph*>& relatives) {
  MISFOLD_ASSIGN_OR_RETURN(const OnnxModel model, ModelOf(file));
  absl::StatusOr<Graph> graph = GraphOfRewrittenModel(model, relatives);
  // A checker passes a model whose input or output was renamed, but callers
  // cannot use it.
  if (file.path.empty() && graph.ok() && CheckIsOnnx(*relatives[0]).ok())
    MISFOLD_RETURN_IF_ERROR(CheckKeepsOutputNames(model, *relatives[0]));
  if (const auto inputs = model.Inputs();
      file.path.empty() && !graph.ok() && inputs.ok() &&
      !CheckNeedsNoOtherInput(*inputs, *relatives[0]).ok())
    return MalformedRewriteError(graph.status().message());
  const absl::Status status =
      CheckTakesSizes(model, *relatives[0], graph.status());
  MISFOLD_RETURN_IF_ERROR(file.path.empty() ? status : At(file.name, status));
  return graph;
}

}  // namespace

void AddOnnxOps(std::vector<Op>& ops) {
  const size_t first = ops.size();
  // The core op `constant` is an initializer, and this one is a node.
  ops.push_back(VariantOf(ops, "constant", "Constant"));
  for (Schema& schema : onnx_ops::AllSchemas())
    ops.push_back(kit::MakeOp(std::move(schema)));
  for (auto family : {OnnxControlOps, OnnxRandomOps})
    absl::c_move(family(), std::back_inserter(ops));
  for (Op& op : absl::MakeSpan(ops).subspan(first)) op.dialect = kOnnxName;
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
                  .node_texts = OnnxNodeTexts,
                  .file_editor = &OnnxFileEditor()};
  return *dialect;
}

}  // namespace misfold
