#include "interp/loops.h"

#include "absl/strings/match.h"
#include "interp/interpreter.h"
#include "ir/boundaries.h"
#include "ops/bodies.h"

namespace misfold {

bool EndsSoonOn(const Graph& graph, const Tensors& inputs, int64_t most_trips) {
  return !HasControlFlow(graph) ||
         !absl::StrContains(Evaluate(graph, inputs, {.loop_trips = most_trips})
                                .status()
                                .message(),
                            "loop trips");
}

bool EndsSoon(const Graph& graph) {
  if (!HasControlFlow(graph)) return true;
  const std::vector<Shape> shapes = InputShapes(graph);
  // The inputs take turns too, since a start and a bound can be far apart.
  constexpr int kProbes = 6;
  for (int probe = 0; probe < (shapes.empty() ? 1 : kProbes); ++probe) {
    Tensors inputs;
    for (const Shape& shape : shapes) {
      const int turn = probe < 4 ? probe : probe + std::ssize(inputs);
      inputs.push_back(
          Tensor::Filled(shape, probe < 2       ? Element::Of(shape.type, probe)
                                : turn % 2 == 0 ? LowestValue(shape.type)
                                                : HighestValue(shape.type)));
    }
    if (!EndsSoonOn(graph, inputs)) return false;
  }
  return true;
}

}  // namespace misfold
