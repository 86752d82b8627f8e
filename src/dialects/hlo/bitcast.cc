#include "dialects/hlo/bitcast.h"

#include "ir/verifier.h"
#include "value/index.h"

namespace misfold {
namespace {

// The axes from major to minor.
absl::StatusOr<Ints> MemoryOrder(const Shape& shape, const Layout& layout) {
  if (layout.tiled)
    return Unsupported("misfold has no bitcast of a tiled layout");
  if (!layout.minor_to_major) return Sequence(shape.rank());
  const Ints order(layout.minor_to_major->rbegin(),
                   layout.minor_to_major->rend());
  MISFOLD_REQUIRE(
      std::ssize(order) == shape.rank() && AreDistinctAxes(order, shape.rank()),
      "the layout of ", shape.ToString(), " does not list its axes");
  return order;
}

}  // namespace

absl::StatusOr<NodeId> AppendBitcast(const OpTable& ops, Graph& graph,
                                     NodeId source, const Layout& source_layout,
                                     const Shape& result,
                                     const Layout& result_layout) {
  const Shape from = graph[source].shape;
  MISFOLD_REQUIRE(!from.is_tuple() && !result.is_tuple(),
                  "bitcast does not take tuples");
  if (ByteWidth(from.type) != ByteWidth(result.type))
    return Unsupported("misfold has no bitcast between element widths");
  MISFOLD_ASSIGN_OR_RETURN(const Ints source_order,
                           MemoryOrder(from, source_layout));
  MISFOLD_ASSIGN_OR_RETURN(const Ints result_order,
                           MemoryOrder(result, result_layout));
  absl::Status status;
  const auto append = [&](absl::string_view op, DType type, Ints dims,
                          Attributes attributes) {
    source = graph.Append({.op = ops.Find(op),
                           .shape = Shape(type, std::move(dims)),
                           .operands = {source},
                           .attributes = std::move(attributes)});
    status.Update(VerifyNode(graph, graph[source]));
  };
  if (from.type != result.type)
    append("bitcast-convert", result.type, from.dims, {});
  if (!absl::c_is_sorted(source_order))
    append("transpose", result.type, Take(from.dims, source_order),
           {source_order});
  append("reshape", result.type, Take(result.dims, result_order), {});
  if (!absl::c_is_sorted(result_order))
    append("transpose", result.type, result.dims,
           {InversePermutation(result_order)});
  MISFOLD_RETURN_IF_ERROR(At("bitcast", status));
  return source;
}

}  // namespace misfold
