#include "dialects/aten/circumstances.h"

#include "dialects/aten/binding.h"
#include "dialects/aten/storage.h"

namespace misfold::aten {

Ints InputsWithGradients(const Graph& graph) {
  Ints numbers;
  if ((graph.circumstances & kWithGradients) == 0) return numbers;
  const NodeIds ending_as = ScheduleOf(graph).input_ending_as;
  for (NodeId id : Parameters(graph)) {
    if (IsFloat(graph[id].shape.type) && ending_as[id] == id)
      numbers.push_back(graph[id].attribute(0));
  }
  return numbers;
}

std::string OutputTitle(const Graph& graph, int output) {
  constexpr absl::string_view kStart = "the gradient of ";
  const int64_t own = std::ssize(graph.result_shape().Leaves());
  if (const Ints inputs = output < own ? Ints() : InputsWithGradients(graph);
      output >= own && output - own < std::ssize(inputs))
    return absl::StrCat(kStart,
                        graph[Parameters(graph)[inputs[output - own]]].name);
  const NodeIds outputs = Outputs(graph);
  if (output >= own || std::ssize(outputs) != own) return "";
  const Node& node = graph[outputs[output]];
  return node.op->name == "aten.gradient"
             ? absl::StrCat(kStart, ArgumentsOf(graph, node)[1].text)
             : "";
}

}  // namespace misfold::aten
