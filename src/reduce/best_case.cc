#include "reduce/best_case.h"

#include "absl/time/clock.h"
#include "dialects/list.h"
#include "ir/edit.h"
#include "ops/shard_map.h"
#include "targets/options.h"

namespace misfold {
namespace {

// A rewrite is also wrong if it makes a defined element unspecified. But then
// a machine may still give the right number, and a reader sees no fault.
bool GivesWrongNumber(const Verdict& verdict) {
  return absl::c_any_of(verdict.wrong, [&](const ElementPlace& place) {
    return (verdict.actual[place.output].At(place.offset).marks &
            kUnspecified) == 0;
  });
}

// As halfway through a converter. Such a graph cannot be given to the target.
bool MixesDialects(const Graph& graph) {
  const Dialect& dialect = DialectOf(graph);
  return !dialect.has_core_ops &&
         absl::c_any_of(graph.nodes, [&](const Node& node) {
           return node.op->role == Role::kOperation && !dialect.Has(*node.op);
         });
}

}  // namespace

Graph Canonical(Graph graph) {
  SortCanonically(graph);
  ForgetNames(graph);
  return graph;
}

BestCase::BestCase(Target& target, CheckedCase checked,
                   const ReduceHooks& hooks)
    : target_(target),
      hooks_(hooks),
      best_(std::move(checked)),
      symptom_(best_.symptom()),
      cost_(CostOf(best_.graph)) {
  if (IsSlowToRepeat(best_.outcome.verdict))
    deadline_ = absl::Now() + absl::Minutes(1);
  // A later pass may hide the failure, or it may need execution.
  const TargetInfo& info = target_.info();
  screens_ = (info.costs.traces_slowly || !info.blame_option.empty()) &&
             !IsSlowToRepeat(best_.outcome.verdict) &&
             !IsModelSized(best_.graph) && symptom_.stage != kExecutionStage &&
             Screened(best_.graph, best_.options);
  const OptionInfo* switches = FindOption(info, info.blame_option);
  defers_blame_ =
      screens_ && (switches == nullptr ||
                   absl::c_linear_search(switches->members,
                                         best_.outcome.verdict.place.pass));
}

bool BestCase::Stopped() const {
  return !status_.ok() || absl::Now() > deadline_ ||
         (hooks_.should_stop && hooks_.should_stop());
}

bool BestCase::Adopt(absl::StatusOr<CheckedCase> candidate, bool is_blamed) {
  status_.Update(candidate.status());
  if (!candidate.ok()) return false;
  // Do not replace a case that enclosures prove by one that is only an
  // estimate.
  if (candidate->outcome.verdict.basis > best_.outcome.verdict.basis)
    return false;
  const Symptom symptom = candidate->symptom();
  if (symptom != symptom_) {
    // The default passes may be none of those that the user asked for.
    const bool keeps_passes = candidate->options.contains(kPassesOption) ==
                              best_.options.contains(kPassesOption);
    if (hooks_.met_other && keeps_passes &&
        Fails(symptom.kind, /*strict=*/false) &&
        !absl::c_linear_search(others_, symptom)) {
      others_.push_back(symptom);
      hooks_.met_other(*candidate);
    }
    return false;
  }
  if (GivesWrongNumber(best_.outcome.verdict) &&
      !GivesWrongNumber(candidate->outcome.verdict))
    return false;
  if (BecomesUndefined(target_.info(), best_, *candidate)) return false;
  if (hooks_.keeps_defect) {
    const absl::StatusOr<bool> keeps = hooks_.keeps_defect(*candidate);
    status_.Update(keeps.status());
    if (!keeps.value_or(false)) return false;
  }
  if (is_blamed) {
    last_blamed_.reset();
  } else if (!last_blamed_) {
    last_blamed_ = std::move(best_);
  }
  best_ = *std::move(candidate);
  cost_ = CostOf(best_.graph);
  if (hooks_.improved) status_.Update(hooks_.improved(best_));
  return true;
}

std::optional<CheckedCase> BestCase::Screened(const Graph& graph,
                                              const Options& options) {
  absl::StatusOr<std::optional<CheckedCase>> screened =
      Screen(target_, graph, options, symptom_.stage);
  status_.Update(screened.status());
  return std::move(screened).value_or(std::nullopt);
}

bool BestCase::NeedsSamePass(CheckedCase& screened) {
  Verdict& verdict = screened.outcome.verdict;
  verdict.place = best_.outcome.verdict.place;
  if (screened.symptom() != symptom_) return false;
  if (target_.info().blame_option.empty()) return true;
  Options without = screened.options;
  std::string& off = without[target_.info().blame_option];
  absl::StrAppend(&off, off.empty() ? "" : ",", verdict.place.pass);
  return !Screened(screened.graph, without);
}

bool BestCase::Blame() {
  if (!last_blamed_) return false;
  absl::StatusOr<CheckedCase> blamed =
      CheckCaseFor(symptom_, target_, best_.graph, best_.options,
                   {best_.outcome.verdict.inputs});
  best_ = *std::exchange(last_blamed_, std::nullopt);
  cost_ = CostOf(best_.graph);
  if (Adopt(std::move(blamed))) return StartLater();
  defers_blame_ = false;
  tried_.clear();
  return !Stopped();
}

bool BestCase::TryOnce(const Graph& graph, const Options& options) {
  if (Stopped() || (graph.devices > 1 && LooseCollective(graph) != nullptr) ||
      !tried_.insert(Mix(Fingerprint(graph), StableHash(OptionsText(options))))
           .second)
    return false;
  if (screens_) {
    std::optional<CheckedCase> screened = Screened(graph, options);
    if (!screened) return false;
    if (defers_blame_ && NeedsSamePass(*screened))
      return Adopt(*std::move(screened), /*is_blamed=*/false);
  }
  return Adopt(CheckCaseFor(symptom_, target_, graph, options));
}

bool BestCase::Consider(Graph graph, bool must_be_smaller) {
  graph = Canonical(std::move(graph));
  return !Outputs(graph).empty() &&
         (!must_be_smaller || CostOf(graph) < cost_) &&
         TryOnce(graph, best_.options);
}

bool BestCase::TryAsItIs(const Graph& graph) {
  if (Stopped()) return false;
  absl::StatusOr<CheckedCase> candidate = CheckCaseFor(
      symptom_, target_, graph, best_.options, {*BoundInputs(graph)});
  return (!candidate.ok() || candidate->symptom() == symptom_) &&
         Adopt(std::move(candidate));
}

bool BestCase::TryInputs(const Tensors& inputs) {
  return !Stopped() && Adopt(CheckCaseFor(symptom_, target_, best_.graph,
                                          best_.options, {inputs}));
}

bool BestCase::StartLater() {
  const std::optional<Graph> before = BoundGraphBeforeFault();
  return before && Consider(*before);
}

std::optional<Graph> BestCase::BoundGraphBeforeFault() const {
  const Graph* before = GraphBeforeFault(best_.outcome);
  // What a target made of a graph has none of its circumstances.
  if (before == nullptr || MixesDialects(*before) ||
      best_.graph.circumstances != 0 || best_.graph.devices > 1)
    return std::nullopt;
  return BindInputs(Ops(), *before, best_.outcome.verdict.inputs);
}

absl::StatusOr<CheckedCase> BestCase::Finish() && {
  MISFOLD_RETURN_IF_ERROR(status_);
  return std::move(best_);
}

}  // namespace misfold
