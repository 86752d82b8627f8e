#include "api/layers.h"

#include "interp/interpreter.h"
#include "oracle/partners.h"
#include "support/status.h"

namespace misfold {
namespace {

struct Layer {
  NodeId id;
  Tensor value;
  Signature signature;
};

// The arrays that the graph computes from its inputs.
absl::StatusOr<std::vector<Layer>> EvaluateLayers(const Graph& graph,
                                                  const Tensors& inputs) {
  std::vector<bool> is_constant(graph.size());
  for (NodeId id = 0; id < graph.size(); ++id) {
    is_constant[id] = graph[id].op->role != Role::kParameter &&
                      absl::c_all_of(graph[id].operands, [&](NodeId operand) {
                        return is_constant[operand];
                      });
  }
  std::vector<Layer> layers;
  const auto watch = [&](NodeId id, const Tensor& value) {
    if (!is_constant[id] && !value.shape().is_tuple() && value.size() > 0)
      layers.push_back({id, value, Signature::Of(value)});
    return absl::OkStatus();
  };
  MISFOLD_RETURN_IF_ERROR(
      EvaluateWith(graph, inputs,
                   {.numerics = Numerics::kDoubles, .watch = watch})
          .status());
  return layers;
}

// One result of an op that has several goes by that op's name.
std::string LayerOp(const Graph& graph, NodeId id) {
  while (graph[id].op->role == Role::kTupleElement) id = graph[id].operands[0];
  return std::string(graph[id].op->name);
}

// Null if the rewritten graph does not compute this tensor, as happens to the
// intermediates of a fusion.
const Layer* PartnerOf(const Layer& layer, const Graph& original,
                       const std::vector<Layer>& own, const Graph& rewritten,
                       const std::vector<Layer>& others) {
  // A reshape has the same elements as its operand, so ties are common.
  const auto remoteness = [&](const Layer& other) {
    return std::tuple(layer.signature.DistanceTo(other.signature),
                      layer.value.dims() != other.value.dims(),
                      original[layer.id].op != rewritten[other.id].op);
  };
  const auto nearest =
      absl::c_min_element(others, [&](const Layer& a, const Layer& b) {
        return remoteness(a) < remoteness(b);
      });
  if (nearest == others.end()) return nullptr;
  const double distance = layer.signature.DistanceTo(nearest->signature);
  // Tensors that differ by rounding alone all count as nearest.
  const double rounding = 1e-6 * layer.signature.norm;
  const bool has_nearer = absl::c_any_of(own, [&](const Layer& rival) {
    return rival.signature.DistanceTo(nearest->signature) + rounding < distance;
  });
  return has_nearer || distance > layer.signature.norm ? nullptr : &*nearest;
}

}  // namespace

absl::StatusOr<std::vector<LayerError>> CompareLayers(const Graph& original,
                                                      const Graph& rewritten,
                                                      const Tensors& inputs) {
  MISFOLD_ASSIGN_OR_RETURN(const std::vector<Layer> own,
                           EvaluateLayers(original, inputs));
  MISFOLD_ASSIGN_OR_RETURN(const std::vector<Layer> others,
                           EvaluateLayers(rewritten, inputs));
  std::vector<LayerError> rows;
  for (const Layer& layer : own) {
    LayerError& row =
        rows.emplace_back(LayerError{.tensor = original[layer.id].name,
                                     .op = LayerOp(original, layer.id),
                                     .shape = original[layer.id].shape});
    const Layer* partner = PartnerOf(layer, original, own, rewritten, others);
    if (partner == nullptr) continue;
    const std::string& name = rewritten[partner->id].name;
    row.partner = name.empty() ? absl::StrCat("node ", partner->id) : name;
    row.error = Deviation::Between(layer.value, partner->value);
  }
  return rows;
}

}  // namespace misfold
