#include "dialects/onnx/file/moves.h"

#include <set>

#include "dialects/onnx/file/metadata.h"
#include "dialects/onnx/tensor_proto.h"
#include "value/index.h"

namespace misfold::onnx_file {
namespace {

using SizeMap = absl::FunctionRef<int64_t(int64_t)>;

// An optimizer may rely on a declared shape, so a false one would make a false
// finding.
bool DeclaresTruly(const onnx::GraphProto& model, const Graph& graph) {
  std::map<std::string, const Shape*> shapes;
  for (const Node& node : graph.nodes) shapes[node.name] = &node.shape;
  const std::vector<Shape> results = graph.result_shape().Leaves();
  if (std::ssize(results) != model.output_size()) return false;
  for (int i = 0; i < model.output_size(); ++i)
    shapes[model.output(i).name()] = &results[i];
  std::map<std::string, int64_t> named_sizes;
  const auto is_true = [&](const onnx::ValueInfoProto& info) {
    const Shape* shape = shapes[info.name()];
    if (shape == nullptr || shape->is_tuple() ||
        !info.type().tensor_type().has_shape())
      return true;
    return absl::c_equal(
        info.type().tensor_type().shape().dim(), shape->dims,
        [&](const onnx::TensorShapeProto::Dimension& dim, int64_t size) {
          if (dim.has_dim_value())
            return dim.dim_value() < 0 || dim.dim_value() == size;
          return dim.dim_param().empty() ||
                 named_sizes.emplace(dim.dim_param(), size).first->second ==
                     size;
        });
  };
  return absl::c_all_of(model.input(), is_true) &&
         absl::c_all_of(model.output(), is_true) &&
         absl::c_all_of(model.value_info(), is_true);
}

// Such as the second input of a Reshape.
bool IsListOfSizes(const Tensor& tensor) {
  constexpr int64_t kHighestRank = 8;
  return tensor.type() == DType::kS64 && tensor.rank() <= 1 &&
         tensor.size() <= kHighestRank;
}

Tensor Resized(const Tensor& tensor, SizeMap resize, bool in_lists) {
  if (IsListOfSizes(tensor)) {
    Tensor list = tensor.Clone();
    for (int64_t i = 0; in_lists && i < list.size(); ++i)
      list[i] = Element::Integer(resize(list[i].bits));
    return list;
  }
  Ints dims = tensor.dims();
  for (int64_t& size : dims) size = resize(size);
  return ReadStrided(tensor, dims, 0, Strides(tensor.dims()));
}

// A file does not say which axes belong together, so equal sizes change as one.
bool OfferResized(const Graph& graph, SizeMap resize, bool in_lists,
                  OfferFile offer) {
  Draft draft = Draft::Of(graph);
  for (auto& input : draft.inputs)
    input.second = Resized(input.second, resize, in_lists);
  ForEach<onnx::TensorProto>(draft.model, [&](onnx::TensorProto& proto) {
    if (const absl::StatusOr<Tensor> value = TensorFromProto(proto); value.ok())
      SetNumbers(Resized(*value, resize, in_lists), proto);
  });
  // Only the shapes of the graph's nodes can be checked afterwards.
  std::set<std::string> names;
  for (const Node& node : graph.nodes) names.insert(node.name);
  ForEach<onnx::GraphProto>(draft.graph(), [&](onnx::GraphProto& part) {
    EraseIf(*part.mutable_value_info(),
            [&](const auto& info) { return !names.contains(info.name()); });
  });
  ForEach<onnx::TensorShapeProto::Dimension>(
      draft.graph(), [&](onnx::TensorShapeProto::Dimension& dim) {
        if (dim.has_dim_value()) dim.set_dim_value(resize(dim.dim_value()));
      });
  const absl::StatusOr<Graph> read = draft.Read();
  return read.ok() && ElementCount(*read) < ElementCount(graph) &&
         DeclaresTruly(draft.graph(), *read) && offer(*read);
}

}  // namespace

bool OfferDraft(const Draft& draft, OfferFile offer) {
  absl::StatusOr<Graph> graph = draft.Read();
  return graph.ok() && DeclaresTruly(draft.model.graph(), *graph) &&
         offer(*std::move(graph));
}

bool DropDescriptions(const Graph& graph, OfferFile offer) {
  const Draft original = Draft::Of(graph);
  const auto offer_edited = [&](absl::FunctionRef<void(Draft&)> edit) {
    Draft draft = original;
    edit(draft);
    return OfferDraft(draft, offer);
  };
  for (int i = 0; i < original.model.functions_size(); ++i) {
    if (offer_edited([&](Draft& draft) {
          draft.model.mutable_functions()->DeleteSubrange(i, 1);
        }))
      return true;
  }
  return offer_edited([](Draft& draft) { RemoveMetadata(draft.model); }) ||
         offer_edited([](Draft& draft) { draft.graph().clear_value_info(); });
}

bool ShrinkSizes(const Graph& graph, OfferFile offer) {
  std::set<int64_t, std::greater<>> sizes;
  for (const Node& node : graph.nodes) {
    if (node.operands.empty())
      sizes.insert(node.shape.dims.begin(), node.shape.dims.end());
  }
  const auto offer_map = [&](SizeMap resize) {
    return OfferResized(graph, resize, /*in_lists=*/true, offer) ||
           OfferResized(graph, resize, /*in_lists=*/false, offer);
  };
  for (const int64_t from : sizes) {
    for (const int64_t to : std::set<int64_t>{1, 2, 3, from / 2}) {
      if (to > 0 && to < from &&
          offer_map([&](int64_t size) { return size == from ? to : size; }))
        return true;
    }
    // One size may be a multiple of another, as with the heads of attention.
    if (from > 0 && from % 2 == 0 && offer_map([&](int64_t size) {
          return size > 0 && size % from == 0 ? size / 2 : size;
        }))
      return true;
  }
  return false;
}

bool UsePlainNames(const Graph& graph, OfferFile offer) {
  Draft draft = Draft::Of(graph);
  RenameValues(draft);
  RemoveMetadata(draft.model);
  return OfferDraft(draft, offer);
}

}  // namespace misfold::onnx_file
