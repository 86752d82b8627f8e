#include "oracle/verdict.h"

#include "absl/algorithm/container.h"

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

const Graph* LastGraph(const Answer& answer) {
  const Graph* last = nullptr;
  for (const Stage& stage : answer.stages)
    last = stage.graph ? &*stage.graph : last;
  return last;
}

bool ChangedNothing(const Answer& answer) {
  return absl::c_all_of(answer.stages, [](const Stage& stage) {
    return !stage.graph && stage.outputs.empty();
  });
}

}  // namespace misfold
