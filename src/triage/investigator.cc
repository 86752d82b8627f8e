#include "triage/investigator.h"

#include "reduce/cost.h"
#include "reduce/narrowing.h"
#include "targets/lookahead.h"
#include "triage/culprit.h"
#include "triage/repair.h"

namespace misfold {
namespace {

// How many cases in a row may each have been met in the work on the one before.
constexpr int kDeepest = 3;

// Every constant counts as needed, which makes the pattern narrow.
Pattern LiteralPattern(const Graph& graph) {
  std::vector<NeededConstant> constants;
  for (NodeId id = 0; id < graph.size(); ++id) {
    for (int i = 0; i < std::ssize(graph[id].operands); ++i) {
      if (const Tensor* constant = ConstantBehind(graph, graph[id].operands[i]))
        constants.push_back({id, i, IsAllZeros(*constant)});
    }
  }
  return PatternOf(graph, constants);
}

// The search for one tries hundreds of graphs, too many to compile.
bool CanHaveRepair(const TargetInfo& target, const CheckedCase& checked) {
  return IsLongPattern(checked.graph) &&
         !GainsFromLookahead(target, checked.symptom().stage) &&
         !IsSlowToRepeat(checked.outcome.verdict) &&
         GrainOf(checked.symptom()) == Grain::kPattern;
}

DefectIndex::Signature SignatureOf(const CheckedCase& checked,
                                   Pattern pattern) {
  return {DefectId(checked.symptom(), pattern, checked.options),
          checked.symptom(), std::move(pattern), checked.options};
}

}  // namespace

absl::Status Investigator::Investigate(CheckedCase checked) {
  ids_.clear();
  seen_at_ = config_.clock ? config_.clock() : 0;
  unfinished_ = checked;
  if (const TypeSet declared = target_.info().types; declared != 0)
    target_.KeepToTypes(declared | TypesIn(checked.graph));
  MISFOLD_ASSIGN_OR_RETURN(std::optional<CheckedCase> narrowed,
                           NarrowToPlace(target_, checked));
  if (narrowed && Failing(*narrowed)) {
    unfinished_ = checked = *std::move(narrowed);
    if (config_.hooks.improved)
      MISFOLD_RETURN_IF_ERROR(config_.hooks.improved(checked));
  }
  absl::Status status = Resolve(checked);
  if (!absl::IsCancelled(status)) return status;
  // The smallest case so far may belong to a defect that is already recorded,
  // so resume from the whole graph.
  if (!ids_.empty()) unfinished_ = std::move(checked);
  // This id is the same however far the case is reduced.
  if (GrainOf(unfinished_.symptom()) == Grain::kPass &&
      IsSlowToRepeat(unfinished_.outcome.verdict))
    return Record(unfinished_, LiteralPattern(unfinished_.graph));
  return status;
}

absl::StatusOr<CheckedCase> Investigator::ReduceWholly(
    CheckedCase checked, Depth depth, const ReduceHooks& hooks) {
  ReduceHooks watching = hooks;
  watching.improved = [&](const CheckedCase& best) {
    if (best.symptom() == unfinished_.symptom() &&
        CostOf(best.graph) < CostOf(unfinished_.graph))
      unfinished_ = best;
    return hooks.improved ? hooks.improved(best) : absl::OkStatus();
  };
  absl::StatusOr<CheckedCase> reduced =
      Reduce(target_, std::move(checked), depth, watching);
  if (reduced.ok() && hooks.should_stop && hooks.should_stop())
    return absl::CancelledError("stopped during a reduction");
  return reduced;
}

// A graph counts once for each defect.
void Investigator::CountHit(const std::string& id) {
  if (absl::c_linear_search(ids_, id)) return;
  ids_.push_back(id);
  defects_.CountHit(id);
}

bool Investigator::CountIfKnown(const DefectIndex::Signature& signature) {
  if (!defects_.Knows(signature.id)) return false;
  CountHit(signature.id);
  if (!signature.pattern.empty()) defects_.AddAlias(signature);
  return true;
}

absl::Status Investigator::Resolve(CheckedCase checked) {
  work_ = {{.checked = std::move(checked)}};
  while (!work_.empty()) {
    Task task = std::move(work_.back());
    work_.pop_back();
    const auto step = task.next;
    MISFOLD_RETURN_IF_ERROR((this->*step)(std::move(task)));
  }
  return absl::OkStatus();
}

absl::Status Investigator::Then(Step step, Task task) {
  task.next = step;
  work_.push_back(std::move(task));
  return absl::OkStatus();
}

absl::Status Investigator::StartOver(CheckedCase checked, int depth) {
  return Then(&Investigator::Start, {std::move(checked), depth + 1});
}

absl::Status Investigator::Start(Task task) {
  MISFOLD_ASSIGN_OR_RETURN(
      task.checked, WithoutCircumstances(target_, std::move(task.checked)));
  // Each step of reducing a hang waits for the timeout, and its id needs none.
  const Symptom symptom = task.checked.symptom();
  if (GrainOf(symptom) == Grain::kPass &&
      CountIfKnown({DefectId(symptom, {}, task.checked.options)}))
    return absl::OkStatus();
  MISFOLD_ASSIGN_OR_RETURN(std::optional<CheckedCase> unknown,
                           PeelKnown(std::move(task.checked)));
  if (!unknown) return absl::OkStatus();
  task.checked = *std::move(unknown);
  if (task.depth == 0)
    MISFOLD_RETURN_IF_ERROR(Then(&Investigator::LookForMore, task));
  return Then(&Investigator::ReduceFurther, std::move(task));
}

absl::Status Investigator::ReduceFurther(Task task) {
  std::vector<CheckedCase> others;
  ReduceHooks hooks = config_.hooks;
  if (task.depth < kDeepest)
    hooks.met_other = [&](const CheckedCase& other) {
      others.push_back(other);
    };
  // Shrinking an attribute of a long pattern could lead to another defect of
  // the same fusion, which has another repair.
  const std::optional<ChangeKey> held = RepairOf(task.coarse);
  if (held) {
    hooks.keeps_defect =
        [&](const CheckedCase& candidate) -> absl::StatusOr<bool> {
      if (!IsLongPattern(candidate.graph)) return true;
      MISFOLD_ASSIGN_OR_RETURN(const std::optional<Repair> same,
                               FindRepair(target_, candidate, held));
      return same.has_value();
    };
  }
  MISFOLD_ASSIGN_OR_RETURN(
      task.checked, ReduceWholly(std::move(task.checked), task.reach, hooks));
  const CheckedCase& reduced = task.checked;
  const bool is_coarse = task.reach == Depth::kCoarse;
  if (is_coarse && task.depth < kDeepest) {
    MISFOLD_ASSIGN_OR_RETURN(std::optional<CheckedCase> prepared,
                             PreparedFailure(target_, reduced));
    if (prepared && Failing(*prepared))
      return StartOver(*std::move(prepared), task.depth);
  }
  if (is_coarse) task.coarse = LiteralPattern(reduced.graph);
  // The graph may have needed two changes until it was fully reduced.
  if (!held && CanHaveRepair(target_.info(), reduced)) {
    MISFOLD_ASSIGN_OR_RETURN(const std::optional<Repair> repair,
                             FindRepair(target_, reduced));
    if (repair) {
      task.coarse = WithRepair(std::move(task.coarse), repair->key);
      const DefectIndex::Signature signature = SignatureOf(
          reduced, WithRepair(PatternOf(reduced.graph, {}), repair->key));
      if (is_coarse &&
          !defects_.HasMilderCase(signature.id, signature.symptom.kind) &&
          CountIfKnown(signature))
        return absl::OkStatus();
    }
  }
  if (is_coarse && IsLongPattern(reduced.graph)) task.form = task.coarse;
  const int depth = task.depth;
  MISFOLD_RETURN_IF_ERROR(Then(&Investigator::Review, std::move(task)));
  // They go first, since one of them may be the cause of this one.
  for (auto other = others.rbegin(); other != others.rend(); ++other)
    MISFOLD_RETURN_IF_ERROR(StartOver(std::move(*other), depth));
  return absl::OkStatus();
}

absl::Status Investigator::Review(Task task) {
  const uint64_t fingerprint = Fingerprint(task.checked.graph);
  MISFOLD_ASSIGN_OR_RETURN(CheckedCase unfolded,
                           WithoutFolding(target_, std::move(task.checked)));
  if (Fingerprint(unfolded.graph) != fingerprint) task.form.clear();
  MISFOLD_ASSIGN_OR_RETURN(std::optional<CheckedCase> unknown,
                           PeelKnown(std::move(unfolded), task.form));
  if (!unknown) return absl::OkStatus();
  // The reducer may turn back into constants what WithoutFolding made inputs.
  if (Fingerprint(unknown->graph) != fingerprint && task.depth <= kDeepest)
    return StartOver(*std::move(unknown), task.depth);
  if (GrainOf(unknown->symptom()) == Grain::kLastOp &&
      CountIfKnown(SignatureOf(*unknown, task.coarse)))
    return absl::OkStatus();
  task.checked = *std::move(unknown);
  if (std::exchange(task.reach, Depth::kFull) == Depth::kCoarse)
    return Then(&Investigator::ReduceFurther, std::move(task));
  if (task.depth < kDeepest) {
    MISFOLD_ASSIGN_OR_RETURN(std::optional<CheckedCase> cause,
                             EarlierFailure(target_, task.checked));
    if (cause && Failing(*cause))
      return StartOver(*std::move(cause), task.depth);
  }
  return Record(task.checked, task.coarse);
}

absl::Status Investigator::LookForMore(Task task) {
  const uint64_t fingerprint = Fingerprint(task.checked.graph);
  MISFOLD_ASSIGN_OR_RETURN(std::optional<CheckedCase> rest,
                           PeelKnown(std::move(task.checked)));
  if (!rest || Fingerprint(rest->graph) == fingerprint) return absl::OkStatus();
  return StartOver(*std::move(rest), task.depth);
}

absl::StatusOr<std::optional<Recognition>> Investigator::Recognize(
    const CheckedCase& checked, const DefectIndex::Signature& known) {
  return misfold::Recognize(
      target_, checked, known,
      [&](const CheckedCase& one) { return Failing(one); });
}

absl::StatusOr<std::optional<CheckedCase>> Investigator::PeelKnown(
    CheckedCase checked, Pattern form) {
  const DefectIndex::Signatures signatures = defects_.signatures();
  while (order_.size() < signatures->size()) order_.push_back(order_.size());
  for (auto next = order_.begin(); next != order_.end();) {
    const DefectIndex::Signature* known = &(*signatures)[*next++];
    MISFOLD_ASSIGN_OR_RETURN(std::optional<Recognition> recognition,
                             Recognize(checked, *known));
    if (!recognition) continue;
    CountHit(known->id);
    if (RepairOf(known->pattern)) std::rotate(order_.begin(), next - 1, next);
    if (!recognition->rest) {
      if (!form.empty())
        defects_.AddAlias(
            {known->id, checked.symptom(), std::move(form), checked.options});
      // The hit is counted, so a stop here leaves nothing unfinished.
      const absl::Status status = OfferPlainerCase(checked, known->id);
      if (!absl::IsCancelled(status)) MISFOLD_RETURN_IF_ERROR(status);
      return std::nullopt;
    }
    checked = *std::move(recognition->rest);
    form.clear();
    next = order_.begin();
  }
  MISFOLD_ASSIGN_OR_RETURN(const bool knows_more, RecordKnownCase(checked));
  if (knows_more) return PeelKnown(std::move(checked), std::move(form));
  return checked;
}

absl::StatusOr<bool> Investigator::RecordKnownCase(const CheckedCase& checked) {
  std::vector<KnownCase>& cases = config_.known_cases;
  for (size_t i = 0; i < cases.size(); ++i) {
    if (!SameAcrossVersions(cases[i].symptom, checked.symptom())) continue;
    const DefectIndex::Signature signature = {
        DefectId(cases[i].symptom, cases[i].pattern, cases[i].options),
        cases[i].symptom, cases[i].pattern, cases[i].options};
    if (defects_.Knows(signature.id)) continue;
    MISFOLD_ASSIGN_OR_RETURN(const std::optional<Recognition> recognition,
                             Recognize(checked, signature));
    if (!recognition) continue;
    MISFOLD_ASSIGN_OR_RETURN(const Finding stored, ReadKnownCase(cases[i]));
    const Options options = std::move(cases[i].options);
    cases.erase(cases.begin() + static_cast<int64_t>(i--));
    // This version may have fixed it, and fail on `checked` for another reason.
    MISFOLD_ASSIGN_OR_RETURN(
        const CheckedCase shown,
        CheckCase(target_, stored.graph, options, {stored.verdict.inputs}));
    if (!SameAcrossVersions(shown.symptom(), signature.symptom)) continue;
    MISFOLD_ASSIGN_OR_RETURN(Finding finding,
                             Describe(shown, signature.pattern));
    MISFOLD_RETURN_IF_ERROR(AddFinding(std::move(finding)));
    return true;
  }
  return false;
}

absl::StatusOr<Finding> Investigator::Describe(const CheckedCase& reduced,
                                               const Pattern& pattern) {
  MISFOLD_ASSIGN_OR_RETURN(Finding finding,
                           DescribeFinding(target_, reduced, pattern));
  if (const std::optional<ChangeKey> key = RepairOf(pattern)) {
    MISFOLD_ASSIGN_OR_RETURN(const std::optional<Repair> repair,
                             FindRepair(target_, reduced, key));
    if (repair)
      finding.influence.insert(
          finding.influence.begin(),
          absl::StrCat("The same rewrite is right if ", repair->text, "."));
  }
  return finding;
}

absl::Status Investigator::AddFinding(Finding finding) {
  finding.first_seen_s = seen_at_;
  finding.seed = config_.seed;
  ids_.push_back(finding.id);
  return defects_.Add(std::move(finding));
}

absl::Status Investigator::OfferPlainerCase(const CheckedCase& checked,
                                            const std::string& id) {
  if (!checked.options.empty() || !defects_.ClaimPlainerCase(id))
    return absl::OkStatus();
  MISFOLD_ASSIGN_OR_RETURN(
      const CheckedCase reduced,
      ReduceWholly(checked, Depth::kFull,
                   {.should_stop = config_.hooks.should_stop}));
  MISFOLD_ASSIGN_OR_RETURN(const Essence essence,
                           FindEssence(target_, reduced));
  if (essence.direct_case ||
      DefectId(reduced.symptom(), essence.pattern, reduced.options) != id)
    return absl::OkStatus();
  MISFOLD_ASSIGN_OR_RETURN(Finding finding,
                           DescribeFinding(target_, reduced, essence.pattern));
  return defects_.ReplaceCase(std::move(finding));
}

// If the pass is found by switching passes off, an intermittent failure is
// blamed on a random pass. So the same pattern under two passes counts as one
// defect.
bool Investigator::CountAsErratic(const DefectIndex::Signature& signature) {
  if (target_.info().blame_option.empty()) return false;
  const DefectIndex::Signatures signatures = defects_.signatures();
  for (DefectIndex::Signature known : *signatures) {
    if (known.symptom.pass == signature.symptom.pass ||
        known.symptom.kind != signature.symptom.kind ||
        known.symptom.stage != signature.symptom.stage ||
        known.pattern != signature.pattern)
      continue;
    CountHit(known.id);
    known.is_erratic = true;
    defects_.AddAlias(std::move(known));
    return true;
  }
  return false;
}

absl::Status Investigator::Record(const CheckedCase& reduced,
                                  const Pattern& coarse) {
  const std::optional<ChangeKey> repair =
      IsLongPattern(reduced.graph) ? RepairOf(coarse) : std::nullopt;
  MISFOLD_ASSIGN_OR_RETURN(
      const Essence essence,
      !repair ? FindEssence(target_, reduced)
              : Essence{WithRepair(PatternOf(reduced.graph, {}), repair)});
  const Pattern& pattern = essence.pattern;
  DefectIndex::Signature signature = SignatureOf(reduced, pattern);
  signature.id = defects_.AcceptedFault(reduced.options).value_or(signature.id);

  if (!defects_.Knows(signature.id) && CountAsErratic(signature))
    return absl::OkStatus();
  const bool is_worse =
      defects_.HasMilderCase(signature.id, signature.symptom.kind);
  if (defects_.Knows(signature.id) && !is_worse) {
    CountHit(signature.id);
    if (!essence.direct_case && !repair)
      MISFOLD_RETURN_IF_ERROR(OfferPlainerCase(reduced, signature.id));
  } else {
    MISFOLD_ASSIGN_OR_RETURN(
        Finding finding,
        Describe(essence.direct_case.value_or(reduced), pattern));
    if (is_worse) {
      CountHit(signature.id);
      MISFOLD_RETURN_IF_ERROR(defects_.ReplaceCase(std::move(finding)));
    } else {
      MISFOLD_RETURN_IF_ERROR(AddFinding(std::move(finding)));
    }
    MISFOLD_RETURN_IF_ERROR(FoldExplainedFindings(signature));
  }
  // So that the next hit of this form is not reduced again.
  for (const Pattern& form :
       {WithRepair(LiteralPattern(reduced.graph), repair), coarse})
    defects_.AddAlias(
        {signature.id, signature.symptom, form, signature.options});
  return absl::OkStatus();
}

// A finding that was reduced less far may turn out to be this defect.
absl::Status Investigator::FoldExplainedFindings(
    const DefectIndex::Signature& cause) {
  for (const DefectIndex::Entry& entry : defects_.Hit()) {
    const Finding& finding = entry.finding;
    if (entry.origin != DefectIndex::Origin::kThisRun ||
        finding.id == cause.id || !CanCause(cause.symptom, finding.symptom()) ||
        IsSlowToRepeat(finding.verdict))
      continue;
    MISFOLD_ASSIGN_OR_RETURN(const CheckedCase checked,
                             CheckCase(target_, finding.graph, finding.options,
                                       {finding.verdict.inputs}));
    MISFOLD_ASSIGN_OR_RETURN(const std::optional<Recognition> recognition,
                             Recognize(checked, cause));
    if (recognition && !recognition->rest)
      MISFOLD_RETURN_IF_ERROR(defects_.Fold(finding.id, cause.id));
  }
  return absl::OkStatus();
}

}  // namespace misfold
