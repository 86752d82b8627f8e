#include "ops/loop_limit.h"

#include "ir/boundaries.h"
#include "support/status.h"
#include "value/limits.h"

namespace misfold {
namespace {

// docs/reference.md states this figure.
constexpr int64_t kMostUncountedElements = int64_t{1} << 26;
// Shorter loops are not worth measuring.
constexpr int64_t kFewTrips = 16;

int64_t ElementsComputedBy(const Graph& graph) {
  int64_t elements = 0;
  for (const Node& node : graph.nodes) {
    if (node.op->role == Role::kOperation && !node.shape.is_tuple())
      elements += node.shape.element_count();
    for (const Body& body : node.bodies) elements += ElementsComputedBy(*body);
  }
  return elements;
}

// The state after `trips` more, if each single number in it keeps its stride.
Tensor Extrapolated(const Tensor& before, const Tensor& after, int64_t trips) {
  if (after.shape().is_tuple()) {
    Tensors parts;
    for (size_t i = 0; i < after.parts().size(); ++i)
      parts.push_back(Extrapolated(before.parts()[i], after.parts()[i], trips));
    return Tensor::Tuple(std::move(parts));
  }
  const DType type = after.type();
  if (after.size() != 1 || type == DType::kPred) return after;
  const double now = after.At(0).number(type);
  const double later =
      now + (now - before.At(0).number(type)) * static_cast<double>(trips);
  if (later == now) return after;
  const bool is_in_range =
      IsFloat(type) || (later > static_cast<double>(MinInteger(type)) &&
                        later < static_cast<double>(MaxInteger(type)));
  return Tensor::Filled(after.shape(), is_in_range   ? Element::Of(type, later)
                                       : later > now ? HighestValue(type)
                                                     : LowestValue(type));
}

}  // namespace

absl::Status LoopLimit::Check(const Tensor& before, const Tensor& after) {
  if (++trips_ == kFewTrips)
    elements_of_a_trip_ = ElementsComputedBy(*loop_.bodies[1]);
  if (is_counted_ || elements_of_a_trip_ <= kMostUncountedElements / trips_)
    return absl::OkStatus();
  const int64_t affordable =
      std::min(Budget().loop_trips, Budget().steps / elements_of_a_trip_);
  MISFOLD_ASSIGN_OR_RETURN(
      const Tensor goes_on,
      evaluator_.Call(*loop_.bodies[0],
                      {Extrapolated(before, after, affordable)}));
  is_counted_ = goes_on[0].bits == 0;
  MISFOLD_LIMIT(is_counted_, "a loop that no counter ends within ", affordable,
                " loop trips is beyond the limit of ", kMostUncountedElements,
                " computed elements");
  return absl::OkStatus();
}

}  // namespace misfold
