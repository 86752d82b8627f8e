#include "oracle/random_outputs.h"

#include "interp/interpreter.h"
#include "ops/draws.h"

namespace misfold {
namespace {

bool OutputsDependOnDraws(const Graph& graph, const Tensors& inputs) {
  if (SizesDependOnDraws(graph)) return true;
  const absl::StatusOr<std::vector<Tensor>> arguments =
      BindArguments(graph, inputs);
  if (!arguments.ok()) return true;
  std::vector<bool> is_random(graph.size());
  std::vector<bool> all_zeros(graph.size());
  const auto note = [&](NodeId id, const Tensor& value) {
    all_zeros[id] = !value.shape().is_tuple() && IsAllZeros(value);
    is_random[id] = DependsOnDraws(
        graph, id, [&](NodeId operand) -> bool { return is_random[operand]; },
        [&](NodeId operand) -> bool { return all_zeros[operand]; });
    return absl::OkStatus();
  };
  for (NodeId id : Parameters(graph))
    note(id, (*arguments)[graph[id].attribute(0)]).IgnoreError();
  return !EvaluateWith(graph, inputs,
                       {.numerics = Numerics::kDoubles, .watch = note})
              .ok() ||
         is_random[graph.root];
}

}  // namespace

Verdict WithoutRandomOutputs(const Graph& graph, const Answer& answer,
                             absl::Span<const Tensors> inputs,
                             absl::FunctionRef<Verdict(const Answer&)> judge) {
  const auto has_outputs = [](const Stage& stage) {
    return !stage.outputs.empty();
  };
  if (absl::c_none_of(answer.stages, has_outputs) ||
      absl::c_none_of(graph.nodes, IsDraw) ||
      absl::c_none_of(inputs, [&](const Tensors& set) {
        return OutputsDependOnDraws(graph, set);
      }))
    return judge(answer);
  Answer graphs = answer;
  for (Stage& stage : graphs.stages) stage.outputs.clear();
  if (answer.has_unread_stage && graphs.skipped.empty())
    graphs.skipped = Skip(
        "a stage has ops that misfold lacks, and its execution draws other "
        "random numbers");
  Verdict verdict = judge(graphs);
  if (verdict.kind == Kind::kNone)
    verdict.message =
        "The execution was not compared, since it draws other random numbers.";
  return verdict;
}

}  // namespace misfold
