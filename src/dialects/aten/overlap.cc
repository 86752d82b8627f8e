#include "dialects/aten/overlap.h"

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "dialects/aten/binding.h"
#include "value/index.h"

namespace misfold::aten {
namespace {

absl::Status MayReadWhatItWrote() {
  return Unsupported("it may read elements that it has already overwritten");
}

bool HaveAPlaceInCommon(const Layout& a, const Layout& b) {
  absl::flat_hash_set<int64_t> places;
  ForEachOffset(a.dims, a.offset, a.strides,
                [&](int64_t /*i*/, int64_t place) { places.insert(place); });
  bool found = false;
  ForEachOffset(b.dims, b.offset, b.strides, [&](int64_t /*i*/, int64_t place) {
    found = found || places.contains(place);
  });
  return found;
}

// Step i reads origins[i] and writes targets[i]. An element is spoiled if its
// place is among those that were written before it. Its writer is the step
// that first read the value which is there by then.
absl::StatusOr<NodeId> MarkedSource(CallBuilder& builder, NodeId source,
                                    const Tensor& targets,
                                    const Tensor& origins, const Ints& steps,
                                    bool is_copy) {
  Tensor is_spoiled =
      Tensor::ForNumbers(targets.shape().WithType(DType::kPred));
  Tensor writers = Tensor::ForNumbers(targets.shape());
  absl::flat_hash_map<int64_t, int64_t> writer_of;
  for (int64_t i : steps) {
    const auto writer = writer_of.find(origins.At(i).bits);
    const bool is_written = writer != writer_of.end();
    is_spoiled.Set(i, Element::Integer(is_written ? 1 : 0));
    writers.Set(i, Element::Integer(is_written ? writer->second : i));
    if (!is_copy || targets.At(i).bits != origins.At(i).bits)
      writer_of[targets.At(i).bits] = writers.At(i).bits;
  }
  if (IsAllZeros(is_spoiled)) return kNoNode;
  return builder.AddCall(
      "overwritten",
      {Argument::Of(source), Argument::Of(builder.AddConstant(is_spoiled)),
       Argument::Of(builder.AddConstant(writers))});
}

// A pointwise kernel on the CPU writes in the order of the places.
absl::StatusOr<NodeId> SourceOfPointwise(CallBuilder& builder, NodeId source,
                                         const Layout& to, const Layout& from,
                                         bool is_copy) {
  const Tensor targets = to.Places();
  Ints steps = Sequence(targets.size());
  absl::c_sort(steps, [&](int64_t a, int64_t b) {
    return targets.At(a).bits < targets.At(b).bits;
  });
  return MarkedSource(builder, source, targets,
                      from.BroadcastTo(to.dims).Places(), steps, is_copy);
}

absl::StatusOr<NodeId> SourceOfIndexPut(CallBuilder& builder, const Node& call,
                                        const Layout& to, const Layout& from) {
  const Arguments arguments = ArgumentsOf(builder.graph(), call);
  const absl::StatusOr<NodeId> picked = builder.AddCall(
      "index", {Argument::Of(builder.AddConstant(to.Places())), arguments[1]});
  const std::optional<Tensor> targets =
      picked.ok() ? builder.ValueOfConstants(*picked) : std::nullopt;
  if (!targets) return MayReadWhatItWrote();
  MISFOLD_RETURN_IF_ERROR(builder.CountPlaces(targets->size()));
  return MarkedSource(builder, arguments[2].id, *targets,
                      from.BroadcastTo(targets->dims()).Places(),
                      Sequence(targets->size()), /*is_copy=*/true);
}

}  // namespace

absl::StatusOr<NodeId> SpoiledSource(CallBuilder& builder, const Memory& memory,
                                     NodeId call,
                                     const std::vector<int>& tensors) {
  const Node node = builder.graph()[call];
  const AtenSchema& schema = *SchemaOf(*node.op);
  const bool is_copy = schema.callee == "copy";
  const bool is_pointwise = is_copy || schema.Is(kPointwise);
  const Layout to = memory.PlacesOf(tensors[0]).value_or(Layout());
  if (to.MayRepeat() && schema.callee != "fill" && schema.callee != "zero")
    return Unsupported("it writes to a tensor that shows an element twice");
  NodeId marked = kNoNode;
  for (size_t k = 1; k < tensors.size(); ++k) {
    if (!memory.MayShare(tensors[0], tensors[k]) ||
        (is_pointwise && tensors[k] == tensors[0]))
      continue;
    if (!memory.HaveCommonPlaces(tensors[0], tensors[k]))
      return MayReadWhatItWrote();
    const Layout from = memory.PlacesOf(tensors[k]).value_or(Layout());
    if (from.LastPlace() < to.offset || to.LastPlace() < from.offset ||
        (is_pointwise && from.HasPlacesOf(to)))
      continue;
    // Finding them costs several times what holding an index does.
    MISFOLD_RETURN_IF_ERROR(builder.CountPlaces(
        4 * std::max(Product(to.dims), Product(from.dims))));
    if (!HaveAPlaceInCommon(to, from)) continue;
    if (schema.callee == "index_put" && k == 1) {
      MISFOLD_ASSIGN_OR_RETURN(marked,
                               SourceOfIndexPut(builder, node, to, from));
      continue;
    }
    if (!is_pointwise) return MayReadWhatItWrote();
    MISFOLD_ASSIGN_OR_RETURN(
        marked,
        SourceOfPointwise(builder, node.operands[k], to, from, is_copy));
    if (marked != kNoNode && !is_copy) return MayReadWhatItWrote();
  }
  return marked;
}

}  // namespace misfold::aten
