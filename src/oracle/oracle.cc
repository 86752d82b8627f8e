#include "oracle/oracle.h"

#include "dialects/list.h"
#include "inputs/inputs.h"
#include "inputs/own_inputs.h"
#include "interp/interpreter.h"
#include "ops/defaults.h"
#include "oracle/enclose.h"
#include "oracle/estimate.h"
#include "oracle/judgement.h"
#include "oracle/losses.h"
#include "oracle/partners.h"
#include "oracle/random_outputs.h"

namespace misfold {
namespace {

bool IsUndecided(const Verdict& verdict) {
  return verdict.skipped.reason() == SkipReason::kAllUndecided ||
         verdict.skipped.reason() == SkipReason::kMostlyUndecided;
}

// False if the graph was skipped for another reason than its outputs' counts.
bool RestsOnTallies(const Verdict& verdict) {
  return verdict.skipped.empty() ||
         verdict.skipped.reason() == WhyNotJudged(verdict.output_tallies);
}

bool NeedsBetterInputs(const Verdict& verdict,
                       absl::Span<const Tensors> inputs) {
  if (verdict.kind != Kind::kNone)
    return !Fails(verdict.kind, /*strict=*/false);
  const auto has_gaps = [](const Tally& tally) {
    return tally.undecided + tally.unspecified > 0;
  };
  return RestsOnTallies(verdict) &&
         (verdict.suspicious ||
          absl::c_any_of(verdict.output_tallies, has_gaps) ||
          absl::c_all_of(inputs, HasExtremeFloats));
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
  return {.skipped =
              Skip("it stopped on what the specification leaves undefined: " +
                   verdict.message),
          .inputs = inputs[0]};
}

// After many ops or a long sum, even enclosures that count as decided are too
// wide to show a small error.
bool IsDeep(const Graph& graph) {
  constexpr int kFewOps = 8;
  constexpr int64_t kFewElements = 255;
  return OperationCount(graph) > kFewOps ||
         absl::c_any_of(graph.nodes, [](const Node& node) {
           return node.shape.element_count() > kFewElements;
         });
}

bool NeedsEstimate(const Graph& graph, const Verdict& verdict) {
  if (Fails(verdict.kind, /*strict=*/false)) return false;
  return IsUndecided(verdict) ||
         (RestsOnTallies(verdict) && IsDeep(graph) && verdict.suspicious);
}

// An output is judged if either attempt judged it.
void AddJudgedOutputs(const Verdict& other, Verdict& verdict) {
  std::vector<Tally>& tallies = verdict.output_tallies;
  if (verdict.skipped.empty() || !RestsOnTallies(verdict) ||
      other.output_tallies.size() != tallies.size())
    return;
  verdict.tally = {};
  for (size_t k = 0; k < tallies.size(); ++k) {
    if (!IsJudged({&tallies[k], 1}) &&
        IsJudged({&other.output_tallies[k], 1})) {
      tallies[k] = other.output_tallies[k];
      verdict.basis = std::max(verdict.basis, other.basis);
    }
    verdict.tally += tallies[k];
  }
  verdict.skipped = Skip(WhyNotJudged(tallies));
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

Verdict EncloseOnEnoughInputs(const Graph& graph, const Answer& answer,
                              absl::Span<const Tensors> inputs) {
  Verdict verdict =
      WithStopExcused(Enclose(graph, answer, inputs), graph, answer, inputs);
  if (!NeedsBetterInputs(verdict, inputs) || GetsFewInputs(graph))
    return verdict;
  const Answer graphs = GraphStages(answer);
  if (graphs.stages.empty()) return verdict;
  Random random(Fingerprint(graph));
  Verdict second = Enclose(
      graph, graphs, SuitableInputs(graph, MakeTellingInputs(graph, random)));
  if (verdict.kind == Kind::kNone ? second.kind != Kind::kNone
                                  : Fails(second.kind, /*strict=*/false))
    return second;
  // Other inputs cannot explain numbers that the target executed.
  if (!verdict.suspicious ||
      absl::c_all_of(answer.stages,
                     [](const Stage& stage) { return stage.outputs.empty(); }))
    AddJudgedOutputs(second, verdict);
  return verdict;
}

Verdict EncloseOrEstimate(const Graph& graph, const Answer& answer,
                          absl::Span<const Tensors> inputs) {
  if (EnclosuresGrowTooWide(graph, inputs[0]))
    return WithStopExcused(EstimateOnOrdinaryInputs(graph, answer, inputs),
                           graph, answer, inputs);
  Verdict verdict = EncloseOnEnoughInputs(graph, answer, inputs);
  if (!NeedsEstimate(graph, verdict)) return verdict;
  Verdict estimate = EstimateOnOrdinaryInputs(graph, answer, inputs);
  // Only enclosures know whether the original has a cause for an overflow.
  if (Fails(estimate.kind, /*strict=*/false))
    return estimate.is_loss && verdict.kind != Kind::kNone ? verdict : estimate;
  if (!verdict.skipped.empty() && estimate.skipped.empty()) return estimate;
  AddJudgedOutputs(estimate, verdict);
  return verdict;
}

// If a target's manual says so, it may treat the default of an input as a
// constant.
std::optional<Graph> WithAllowedDefaultsFolded(const Graph& graph,
                                               const Answer& answer) {
  const auto stage = absl::c_find_if(answer.stages, [](const Stage& one) {
    return one.graph &&
           absl::c_linear_search(one.allowances, kConstantDefaults);
  });
  if (stage == answer.stages.end()) return std::nullopt;
  return WithUnusedDefaultsFolded(Ops(), graph, *stage->graph);
}

void NamePlace(const Graph& graph, const Answer& answer, Verdict& verdict) {
  // A report lists a smaller graph in full, and shows what changed.
  const int few_ops = verdict.basis == Basis::kEstimate ? 3 : 12;
  if (verdict.kind != Kind::kWrongValue ||
      !(verdict.message.empty() || verdict.is_loss) ||
      OperationCount(graph) <= few_ops ||
      verdict.stage >= std::ssize(answer.stages))
    return;
  const std::optional<Graph>& blamed = answer.stages[verdict.stage].graph;
  if (!blamed) return;
  const std::string place =
      WhereGraphsPart(graph, *blamed, verdict.inputs, verdict.is_loss);
  absl::StrAppend(&verdict.message,
                  verdict.is_loss && !place.empty() ? "\n" : "", place);
}

void DoubtPlace(const Answer& answer, Verdict& verdict) {
  if ((verdict.kind != Kind::kWrongValue &&
       verdict.kind != Kind::kWrongShape) ||
      verdict.stage >= std::ssize(answer.stages))
    return;
  const std::string& unread = answer.stages[verdict.stage].first_unread;
  if (unread.empty()) return;
  absl::StrAppend(&verdict.message, verdict.message.empty() ? "" : "\n",
                  "misfold cannot read the graph after ", unread,
                  ", so the fault may be as early as that");
}

}  // namespace

Verdict Judge(const Graph& sent, const Answer& answer,
              absl::Span<const Tensors> inputs, Effort effort) {
  const Graph& graph = ReferenceOf(sent, answer);
  const std::optional<Graph> folded = WithAllowedDefaultsFolded(graph, answer);
  const auto judge =
      effort == Effort::kProof ? EncloseOnEnoughInputs : EncloseOrEstimate;
  Verdict verdict = WithoutRandomOutputs(
      graph, answer, inputs, [&](const Answer& repeatable) {
        return judge(folded ? *folded : graph, repeatable, inputs);
      });
  if (folded) verdict.allowances.emplace_back(kConstantDefaults);
  if (effort == Effort::kPlace) NamePlace(graph, answer, verdict);
  DoubtPlace(answer, verdict);
  return verdict;
}

bool IsDefinedOn(const Graph& graph, const Tensors& inputs) {
  return IsModelSized(graph) ||
         Enclose(graph, Answer(), {&inputs, 1}).skipped.empty();
}

}  // namespace misfold
