#include "dialects/onnx/file/value_table.h"

#include <set>

#include "dialects/onnx/outputs.h"
#include "dialects/onnx/tensor_proto.h"
#include "interp/interpreter.h"
#include "ir/edit.h"

namespace misfold::onnx_file {
namespace {

// The axes of inputs that have one open size.
struct OpenSize {
  // Empty if it has none.
  std::string name;
  std::vector<std::pair<std::string, int>> axes;
  int64_t size = 0;
};

std::vector<OpenSize> OpenSizesOf(const Draft& draft) {
  std::vector<OpenSize> sizes;
  for (const onnx::ValueInfoProto& input : draft.model.graph().input()) {
    const auto fed = draft.inputs.find(input.name());
    const auto& dims = input.type().tensor_type().shape().dim();
    if (fed == draft.inputs.end() || fed->second.rank() != dims.size())
      continue;
    for (int d = 0; d < dims.size(); ++d) {
      if (dims[d].has_dim_value() && dims[d].dim_value() >= 0) continue;
      auto same = absl::c_find_if(sizes, [&](const OpenSize& known) {
        return !known.name.empty() && known.name == dims[d].dim_param();
      });
      if (same == sizes.end())
        same = sizes.insert(same,
                            {dims[d].dim_param(), {}, fed->second.dims()[d]});
      same->axes.emplace_back(input.name(), d);
    }
  }
  return sizes;
}

// The shapes of the outputs, or none if the model does not take that size.
std::vector<Shape> ShapesAt(Draft draft, const OpenSize& open, int64_t size) {
  for (const auto& [name, axis] : open.axes) {
    Shape shape = draft.inputs[name].shape();
    shape.dims[axis] = size;
    if (!CheckShape(shape).ok()) return {};
    draft.inputs[name] = Tensor::Filled(shape, Element::Of(shape.type, 1));
  }
  const absl::StatusOr<Graph> graph = draft.Read();
  return graph.ok() ? graph->result_shape().Leaves() : std::vector<Shape>();
}

// An axis is open if it changes with an open size. Where the model takes no
// other size, the first axis of the same size is taken for it.
void LeaveAxesOpen(const OpenSize& open, int64_t other_size, const Shape* other,
                   DeclaredValue& declared_value) {
  const Ints& dims = declared_value.value.dims();
  if (other != nullptr && other->dims.size() != dims.size()) other = nullptr;
  for (int d = 0; d < std::ssize(dims); ++d) {
    if (other != nullptr ? other->dims[d] == dims[d] : dims[d] != open.size)
      continue;
    auto& dim = *declared_value.declaration.mutable_type()
                     ->mutable_tensor_type()
                     ->mutable_shape()
                     ->mutable_dim(d);
    const bool is_that_size =
        dim.has_dim_value() && dims[d] == open.size &&
        (other == nullptr || other->dims[d] == other_size);
    dim.clear_value();
    if (is_that_size && !open.name.empty()) dim.set_dim_param(open.name);
    if (other == nullptr) return;
  }
}

}  // namespace

ValueTable EvaluateValues(Draft draft) {
  std::set<std::string> used;
  for (const auto& output : draft.graph().output()) used.insert(output.name());
  for (const onnx::NodeProto& node : draft.graph().node())
    used.insert(node.input().begin(), node.input().end());
  draft.graph().clear_output();
  for (const auto& input : draft.inputs)
    draft.graph().add_output()->set_name(input.first);
  // misfold may be unable to compute a further result that nothing uses.
  for (const onnx::NodeProto& node : draft.graph().node()) {
    for (const std::string& name : node.output()) {
      if (!name.empty() && (name == node.output(0) || used.contains(name)))
        draft.graph().add_output()->set_name(name);
    }
  }
  const absl::StatusOr<Graph> graph = draft.Read();
  if (!graph.ok()) return {};
  const std::vector<std::string> names = OutputNamesOf(draft.model);
  const absl::StatusOr<Tensors> values =
      EvaluateWith(*graph, BoundInputs(*graph).value_or(Tensors()),
                   {.numerics = Numerics::kDoubles});
  if (!values.ok() || values->size() != names.size()) return {};
  ValueTable value_table;
  for (size_t i = 0; i < names.size(); ++i) {
    DeclaredValue& declared_value = value_table[names[i]];
    declared_value.value = (*values)[i].Plain();
    DeclareValue(names[i], declared_value.value.shape(),
                 declared_value.declaration);
  }
  for (const OpenSize& open : OpenSizesOf(draft)) {
    const int64_t other_size = std::max<int64_t>(2 * open.size, 1);
    const std::vector<Shape> others = ShapesAt(draft, open, other_size);
    for (size_t i = 0; i < names.size(); ++i)
      LeaveAxesOpen(open, other_size,
                    others.size() == names.size() ? &others[i] : nullptr,
                    value_table[names[i]]);
  }
  return value_table;
}

}  // namespace misfold::onnx_file
