#include "dialects/onnx/sizes.h"

#include <onnx/onnx_pb.h>

#include <set>

#include "dialects/onnx/tensor_proto.h"
#include "dialects/onnx/writer.h"

namespace misfold {
namespace {

// A short list of integers may be a shape, or the end of a slice.
void NoteConstant(const onnx::TensorProto& tensor, std::set<int64_t>& sizes,
                  Model& model) {
  constexpr double kMostCounted = 1e12;
  double count = 1;
  for (int64_t size : tensor.dims()) {
    sizes.insert(size);
    count *= static_cast<double>(size);
  }
  model.weight_count +=
      static_cast<int64_t>(count >= 0 ? std::min(count, kMostCounted) : 0);
  constexpr int kLongestShape = 8;
  if (tensor.data_type() != onnx::TensorProto::INT64 || count > kLongestShape)
    return;
  const absl::StatusOr<Tensor> value = TensorFromProto(tensor);
  for (int64_t i = 0; value.ok() && i < value->size(); ++i)
    sizes.insert(value->At(i).bits);
}

DeclaredInput DeclarationOf(const onnx::ValueInfoProto& info) {
  DeclaredInput declared = {.name = info.name()};
  for (const auto& dim : info.type().tensor_type().shape().dim()) {
    declared.shape.dims.push_back(dim.has_dim_value() ? dim.dim_value() : -1);
    declared.symbols.push_back(dim.dim_param());
  }
  return declared;
}

}  // namespace

void AddSizeHints(const OnnxModel& file, Model& model) {
  const onnx::GraphProto& graph = file.proto().graph();
  std::set<int64_t> sizes;
  for (const onnx::TensorProto& tensor : graph.initializer())
    NoteConstant(tensor, sizes, model);
  for (const onnx::NodeProto& node : graph.node()) {
    for (const onnx::AttributeProto& attribute : node.attribute()) {
      if (attribute.has_t()) NoteConstant(attribute.t(), sizes, model);
      sizes.insert(attribute.ints().begin(), attribute.ints().end());
    }
  }
  for (const auto* infos :
       {&graph.input(), &graph.output(), &graph.value_info()}) {
    for (const onnx::ValueInfoProto& info : *infos) {
      const Ints& dims =
          model.declarations.emplace_back(DeclarationOf(info)).shape.dims;
      sizes.insert(dims.begin(), dims.end());
    }
  }
  constexpr int64_t kLargestNotable = 1 << 16;
  model.notable_sizes.assign(sizes.lower_bound(1),
                             sizes.upper_bound(kLargestNotable));
}

absl::Status CheckTakesSizes(const OnnxModel& rewritten, const Graph& original,
                             const absl::Status& reading) {
  const absl::StatusOr<std::vector<DeclaredInput>> inputs = rewritten.Inputs();
  if (!inputs.ok()) return reading;
  const std::vector<std::string> names = OnnxInputNames(original);
  const NodeIds parameters = Parameters(original);
  bool has_open_size = false;
  for (const DeclaredInput& input : *inputs) {
    const auto name = absl::c_find(names, input.name);
    if (name == names.end()) return reading;
    const Shape& given = original[parameters[name - names.begin()]].shape;
    if (given.type != input.shape.type) return reading;
    for (int d = 0; d < std::min(given.rank(), input.shape.rank()); ++d) {
      const int64_t size = input.shape.dims[d];
      has_open_size = has_open_size || size < 0;
      if (size >= 0 && size != given.dims[d])
        return PinnedSizeError(absl::StrCat(
            "input ", input.name, " must now have size ", size, " on axis ", d,
            ", so ", given.ToString(), " is refused"));
    }
  }
  // A checker passes such a model, since it may be valid at other sizes.
  return has_open_size && absl::IsInvalidArgument(reading)
             ? MalformedRewriteError(reading.message())
             : reading;
}

}  // namespace misfold
