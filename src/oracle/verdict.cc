#include "oracle/verdict.h"

#include "absl/algorithm/container.h"
#include "ops/shard_map.h"

namespace misfold {

absl::string_view BasisName(Basis basis) {
  return basis == Basis::kEstimate ? "estimate" : "enclosure";
}

const Graph& ReferenceOf(const Graph& sent, const Answer& answer) {
  for (const Stage& stage : answer.stages) {
    if (stage.is_reference && stage.graph) return *stage.graph;
  }
  return sent;
}

Answer GraphStages(const Answer& answer) {
  Answer graphs;
  for (const Stage& stage : answer.stages)
    graphs.stages.push_back(stage.graph ? stage : Stage{stage.place});
  while (!graphs.stages.empty() && !graphs.stages.back().graph)
    graphs.stages.pop_back();
  return graphs;
}

const Graph* LastGraph(const Answer& answer) {
  const Graph* last = nullptr;
  for (const Stage& stage : answer.stages)
    last = stage.graph ? &*stage.graph : last;
  return last;
}

void AddGraphStages(const Stage& stage, Graph graph, Answer& answer) {
  std::vector<Graph> others = OtherReplicas(graph);
  answer.stages.emplace_back(stage).graph = std::move(graph);
  for (Graph& other : others)
    answer.stages.emplace_back(stage).graph = std::move(other);
}

bool ChangedNothing(const Answer& answer) {
  return absl::c_all_of(answer.stages, [](const Stage& stage) {
    return !stage.graph && stage.outputs.empty();
  });
}

}  // namespace misfold
