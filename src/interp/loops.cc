#include "interp/loops.h"

#include "interp/interpreter.h"
#include "ir/boundaries.h"
#include "ops/bodies.h"

namespace misfold {
namespace {

Element Probe(DType type, int probe, int64_t input) {
  if (probe < 2) return Element::Of(type, probe);
  // In the last two the inputs take turns, since a start and a bound can be far
  // apart.
  const Element end = (probe < 6 ? probe : probe + input) % 2 == 0
                          ? LowestValue(type)
                          : HighestValue(type);
  // A counter that starts at an end may wrap at once, so halves are tried too.
  return probe < 4 ? Element::Of(type, end.number(type) / 2) : end;
}

}  // namespace

bool EndsSoonOn(const Graph& graph, const Tensors& inputs, int64_t most_trips) {
  return !HasControlFlow(graph) ||
         !Evaluate(graph, inputs, {.loop_trips = most_trips})
              .status()
              .GetPayload(kTooManyTrips);
}

bool EndsSoon(const Graph& graph) {
  if (!HasControlFlow(graph)) return true;
  const std::vector<Shape> shapes = InputShapes(graph);
  constexpr int kProbes = 8;
  for (int probe = 0; probe < (shapes.empty() ? 1 : kProbes); ++probe) {
    Tensors inputs;
    for (const Shape& shape : shapes)
      inputs.push_back(
          Tensor::Filled(shape, Probe(shape.type, probe, std::ssize(inputs))));
    if (!EndsSoonOn(graph, inputs)) return false;
  }
  return true;
}

}  // namespace misfold
