#include "check/thorough.h"

#include "check/chance.h"
#include "check/own_inputs.h"
#include "dialects/list.h"
#include "gen/input_uses.h"
#include "gen/inputs.h"
#include "interp/interpreter.h"
#include "ops/defaults.h"
#include "oracle/estimate.h"
#include "oracle/judgement.h"
#include "oracle/partners.h"

namespace misfold {
namespace {

constexpr int64_t kManyInputElements = 1 << 16;

int64_t InputElements(const Graph& graph) {
  return Shape::Tuple(InputShapes(graph)).element_count();
}

bool GetsOneSetOfInputs(const Graph& graph) {
  return InputElements(graph) > kManyInputElements || IsModelSized(graph);
}

bool IsUndecided(const Verdict& verdict) {
  return verdict.skipped == kAllUndecided ||
         verdict.skipped == kMostlyUndecided;
}

bool NeedsBetterInputs(const Verdict& verdict) {
  if (verdict.kind != Kind::kNone)
    return !Fails(verdict.kind, /*strict=*/false);
  return verdict.skipped.empty()
             ? verdict.suspicious
             : IsUndecided(verdict) || verdict.skipped == kAllUnspecified ||
                   verdict.skipped == kOutputUnspecified;
}

// Whether the inputs make an op's result unspecified where a runtime may stop
// instead, as ONNX's may on an index out of range.
bool MayStop(const Graph& graph, absl::Span<const Tensors> inputs) {
  const auto may_stop = [](const Node& node, const auto& self) -> bool {
    return node.op->may_stop ||
           absl::c_any_of(node.bodies, [&](const Body& body) {
             return absl::c_any_of(body->nodes, [&](const Node& inner) {
               return self(inner, self);
             });
           });
  };
  bool stops = false;
  const auto watch = [&](NodeId id, const Tensor& value) {
    stops = stops || (may_stop(graph[id], may_stop) &&
                      (value.Marks() & kUnspecified) != 0);
    return absl::OkStatus();
  };
  for (const Tensors& set : inputs)
    EvaluateWith(graph, set, {.numerics = Numerics::kDoubles, .watch = watch})
        .IgnoreError();
  return stops;
}

// An optimizer must not crash or hang on any graph. It may refuse to fold what
// has no value, and a kernel may stop on it in any way.
Verdict WithStopExcused(Verdict verdict, const Graph& graph,
                        const Answer& answer,
                        absl::Span<const Tensors> inputs) {
  const Failure& failure = answer.failure;
  const bool is_excusable =
      failure.kind == Kind::kInvalidOutput ||
      (failure.kind == Kind::kCrash && failure.place.stage == kExecutionStage);
  if (!is_excusable || verdict.stage != std::ssize(answer.stages) ||
      !MayStop(graph, inputs))
    return verdict;
  return {.skipped = "it stopped on what the specification leaves undefined: " +
                     verdict.message,
          .inputs = inputs[0]};
}

// Outputs belong to the inputs that they were computed from.
Answer GraphStages(const Answer& answer) {
  Answer graphs;
  absl::c_copy_if(answer.stages, std::back_inserter(graphs.stages),
                  [](const Stage& stage) { return stage.graph.has_value(); });
  return graphs;
}

// Whether the printed results differ by more than a few roundings.
bool PrintApart(const Verdict& verdict) {
  if (!SameShapes(verdict.expected, verdict.actual)) return false;
  for (size_t k = 0; k < verdict.expected.size(); ++k) {
    const DType type = verdict.expected[k].type();
    const double roundings = IsFloat(type) ? 64 * FormatOf(type).epsilon : 0;
    for (int64_t i = 0; i < verdict.expected[k].size(); ++i) {
      const double number = verdict.expected[k].At(i).number(type);
      if (std::abs(number - verdict.actual[k].At(i).number(type)) >
          roundings * std::abs(number))
        return true;
    }
  }
  return false;
}

// After many ops, even enclosures that count as decided are too wide to show a
// small error.
bool NeedsEstimate(const Graph& graph, const Verdict& verdict) {
  constexpr int kShallow = 8;
  if (Fails(verdict.kind, /*strict=*/false)) return false;
  return IsUndecided(verdict) ||
         (verdict.skipped.empty() && OperationCount(graph) > kShallow &&
          (verdict.suspicious || PrintApart(verdict)));
}

bool HasExtremeFloats(const Tensors& inputs) {
  return absl::c_any_of(inputs, [](const Tensor& input) {
    for (int64_t i = 0; i < input.size() && IsFloat(input.type()); ++i) {
      const double size = std::abs(input.At(i).real());
      if (size != 0 && !(size > 0x1p-20 && size < 0x1p20)) return true;
    }
    return false;
  });
}

// Noise says little where extreme numbers cancel, so ordinary inputs go first.
Verdict EstimateOnOrdinaryInputs(const Graph& graph, Answer answer,
                                 absl::Span<const Tensors> inputs) {
  constexpr size_t kMostSets = 8;
  std::vector<size_t> chosen;
  for (size_t set = 0; set < inputs.size() && chosen.size() < kMostSets;
       ++set) {
    if (!HasExtremeFloats(inputs[set])) chosen.push_back(set);
  }
  if (chosen.empty()) chosen.push_back(0);
  const auto pick = [&](absl::Span<const Tensors> sets) {
    std::vector<Tensors> picked;
    for (size_t set : chosen) {
      if (set < sets.size()) picked.push_back(sets[set]);
    }
    return picked;
  };
  for (Stage& stage : answer.stages) stage.outputs = pick(stage.outputs);
  return Estimate(graph, answer, pick(inputs));
}

Verdict Enclose(const Graph& graph, const Answer& answer,
                absl::Span<const Tensors> inputs) {
  Verdict verdict =
      WithStopExcused(Judge(graph, answer, inputs), graph, answer, inputs);
  if (!NeedsBetterInputs(verdict) || GetsOneSetOfInputs(graph)) return verdict;
  const Answer graphs = GraphStages(answer);
  if (graphs.stages.empty()) return verdict;
  Random random(Fingerprint(graph));
  Verdict second = Judge(
      graph, graphs, SuitableInputs(graph, MakeTellingInputs(graph, random)));
  if (verdict.kind == Kind::kNone ? second.kind != Kind::kNone
                                  : Fails(second.kind, /*strict=*/false))
    return second;
  if (second.skipped.empty() && !verdict.skipped.empty()) {
    verdict.skipped.clear();
    verdict.tally = second.tally;
    verdict.output_tallies = std::move(second.output_tallies);
  }
  return verdict;
}

Verdict EncloseOrEstimate(const Graph& graph, const Answer& answer,
                          absl::Span<const Tensors> inputs) {
  if (EnclosuresGrowTooWide(graph, inputs[0]))
    return WithStopExcused(EstimateOnOrdinaryInputs(graph, answer, inputs),
                           graph, answer, inputs);
  Verdict verdict = Enclose(graph, answer, inputs);
  if (!NeedsEstimate(graph, verdict)) return verdict;
  Verdict estimate = EstimateOnOrdinaryInputs(graph, answer, inputs);
  const bool tells_more =
      Fails(estimate.kind, /*strict=*/false) ||
      (!verdict.skipped.empty() && estimate.skipped.empty());
  return tells_more ? estimate : verdict;
}

// If a target's manual says so, it may treat the default of an input as a
// constant.
Verdict WithDefaultsExcused(decltype(Enclose) judge, const Graph& graph,
                            const Answer& answer,
                            absl::Span<const Tensors> inputs) {
  const auto stage = absl::c_find_if(answer.stages, [](const Stage& one) {
    return one.graph &&
           absl::c_linear_search(one.allowances, kConstantDefaults);
  });
  const std::optional<Graph> folded =
      stage == answer.stages.end()
          ? std::nullopt
          : WithUnusedDefaultsFolded(Ops(), graph, *stage->graph);
  Verdict verdict =
      WithChanceLeftOut(graph, answer, inputs, [&](const Answer& comparable) {
        return judge(folded ? *folded : graph, comparable, inputs);
      });
  if (folded) verdict.allowances.emplace_back(kConstantDefaults);
  return verdict;
}

// A small graph keeps its edge values in every other set. But an index out of
// range would make a runtime that may stop on it refuse all sets.
std::vector<Tensors> FittedToUses(const Graph& graph, std::vector<Tensors> sets,
                                  Random& random) {
  const std::vector<InputUse> uses = InferInputUses(graph);
  const bool may_stop = absl::c_any_of(
      graph.nodes, [](const Node& node) { return node.op->may_stop; });
  for (size_t set = 0; set < sets.size(); ++set) {
    for (size_t k = 0; k < uses.size(); ++k) {
      const bool fits = set % 2 == 0
                            ? uses[k].kind != InputUse::kUnknown
                            : uses[k].kind == InputUse::kIndex && may_stop;
      if (fits)
        sets[set][k] = NumbersForUse(sets[set][k].shape(), uses[k], random);
    }
  }
  return sets;
}

}  // namespace

Verdict JudgeByEnclosures(const Graph& graph, const Answer& answer,
                          absl::Span<const Tensors> inputs) {
  return WithDefaultsExcused(Enclose, graph, answer, inputs);
}

Verdict JudgeWithoutPlace(const Graph& graph, const Answer& answer,
                          absl::Span<const Tensors> inputs) {
  return WithDefaultsExcused(EncloseOrEstimate, graph, answer, inputs);
}

void NamePlace(const Graph& graph, const Answer& answer, Verdict& verdict) {
  // A report lists a smaller graph in full, and shows what changed.
  const int few_ops = verdict.basis == Basis::kEstimate ? 3 : 12;
  if (verdict.kind != Kind::kWrongValue || !verdict.message.empty() ||
      OperationCount(graph) <= few_ops ||
      verdict.stage >= std::ssize(answer.stages))
    return;
  if (const std::optional<Graph>& blamed = answer.stages[verdict.stage].graph)
    verdict.message = WhereGraphsPart(graph, *blamed, verdict.inputs);
}

Verdict JudgeThoroughly(const Graph& graph, const Answer& answer,
                        absl::Span<const Tensors> inputs) {
  Verdict verdict = JudgeWithoutPlace(graph, answer, inputs);
  NamePlace(graph, answer, verdict);
  return verdict;
}

absl::StatusOr<std::vector<Tensors>> OwnInputs(const Graph& graph) {
  MISFOLD_RETURN_IF_ERROR(CheckMemory(graph));
  Random random(0);
  std::vector<Tensors> sets =
      GetsOneSetOfInputs(graph)
          ? std::vector<Tensors>(
                1, MakeInputs(graph, InputStyle::kFractions, random))
          : MakeInputSets(graph, InputElements(graph) > 1000 ? 5 : 25, random);
  return SuitableInputs(graph, FittedToUses(graph, std::move(sets), random));
}

}  // namespace misfold
