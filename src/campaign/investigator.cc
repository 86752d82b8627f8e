#include "campaign/investigator.h"

#include "campaign/culprit.h"
#include "campaign/repair.h"
#include "dialects/list.h"
#include "ir/edit.h"
#include "ir/types.h"
#include "reduce/cost.h"
#include "reduce/cut.h"
#include "reduce/narrowing.h"
#include "targets/options.h"

namespace misfold {
namespace {

// A result of the wrong shape breaks whatever uses it, each user in its own
// way.
bool CanCause(const Symptom& cause, const Symptom& effect) {
  // A converter may run a faulty kernel early, to learn what a user of it gets.
  if (NamesCrashCause(cause.gist) && NamesCrashCause(effect.gist))
    return cause.pass == effect.pass;
  if (cause.pass != effect.pass ||
      (cause.pass.empty() && cause.stage != effect.stage))
    return false;
  return SameAcrossVersions(cause, effect) ||
         (cause.kind == Kind::kWrongShape &&
          (IsMalformation(effect.kind) || effect.kind == Kind::kWrongValue));
}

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

}  // namespace

absl::Status Investigator::Investigate(Specimen specimen) {
  ids_.clear();
  seen_at_ = config_.clock ? config_.clock() : 0;
  unfinished_ = specimen;
  if (const TypeSet declared = target_.info().types; declared != 0)
    target_.KeepToTypes(declared | TypesIn(specimen.graph));
  MISFOLD_ASSIGN_OR_RETURN(std::optional<Specimen> narrowed,
                           NarrowToPlace(target_, specimen));
  if (narrowed && Failing(*narrowed)) {
    unfinished_ = specimen = *std::move(narrowed);
    if (config_.hooks.improved)
      MISFOLD_RETURN_IF_ERROR(config_.hooks.improved(specimen));
  }
  absl::Status status = Resolve(specimen, 0);
  if (!absl::IsCancelled(status)) return status;
  // The smallest case so far may belong to a defect that is already recorded,
  // so resume from the whole graph.
  if (!ids_.empty()) unfinished_ = std::move(specimen);
  // This id is the same however far the case is reduced.
  if (IsToldByPass(unfinished_.symptom()) &&
      IsSlowToRepeat(unfinished_.outcome.verdict))
    return Record(unfinished_, LiteralPattern(unfinished_.graph));
  return status;
}

absl::StatusOr<Specimen> Investigator::ReduceWholly(Specimen specimen,
                                                    Depth depth,
                                                    const ReduceHooks& hooks) {
  ReduceHooks watching = hooks;
  watching.improved = [&](const Specimen& best) {
    if (best.symptom() == unfinished_.symptom() &&
        CostOf(best.graph) < CostOf(unfinished_.graph))
      unfinished_ = best;
    return hooks.improved ? hooks.improved(best) : absl::OkStatus();
  };
  absl::StatusOr<Specimen> reduced =
      Reduce(target_, std::move(specimen), depth, watching);
  if (reduced.ok() && hooks.should_stop && hooks.should_stop())
    return absl::CancelledError("stopped during a reduction");
  return reduced;
}

// A graph counts once for each defect.
void Investigator::CountHit(const std::string& id) {
  if (absl::c_linear_search(ids_, id)) return;
  ids_.push_back(id);
  ledger_.CountHit(id);
}

// Shrinking an attribute of a long pattern could lead to another defect of the
// same fusion. So the reducer accepts only candidates that have the same
// repair.
absl::StatusOr<std::string> Investigator::HoldToRepair(const Specimen& specimen,
                                                       ReduceHooks& hooks) {
  if (!IsLongPattern(specimen.graph) ||
      IsSlowToRepeat(specimen.outcome.verdict) ||
      IsToldByLastOp(specimen.symptom()))
    return "";
  MISFOLD_ASSIGN_OR_RETURN(const std::optional<Repair> repair,
                           FindRepair(target_, specimen));
  if (!repair) return "";
  hooks.keeps_defect = [this, key = repair->key](
                           const Specimen& candidate) -> absl::StatusOr<bool> {
    if (!IsLongPattern(candidate.graph)) return true;
    MISFOLD_ASSIGN_OR_RETURN(const std::optional<Repair> same,
                             FindRepair(target_, candidate, key));
    return same.has_value();
  };
  return repair->key;
}

absl::Status Investigator::Resolve(Specimen specimen, int depth) {
  // A hang's id depends only on its pass, and each step of reducing it waits
  // for the timeout. So a known one is not reduced.
  const Symptom symptom = specimen.symptom();
  if (const std::string id = DefectId(symptom, {}, specimen.options);
      IsToldByPass(symptom) && ledger_.Knows(id)) {
    CountHit(id);
    return absl::OkStatus();
  }
  constexpr int kDeepest = 3;
  std::vector<Specimen> others;
  ReduceHooks hooks = config_.hooks;
  if (depth < kDeepest)
    hooks.met_other = [&](const Specimen& other) { others.push_back(other); };
  MISFOLD_ASSIGN_OR_RETURN(const std::optional<Specimen> whole,
                           PeelKnown(std::move(specimen)));
  if (!whole) return absl::OkStatus();

  // Each depth of reduction may reveal a known defect, and is far cheaper than
  // the next.
  std::optional<Specimen> unknown = whole;
  Pattern coarse;
  std::string repair;
  for (Depth step : {Depth::kCoarse, Depth::kFull}) {
    MISFOLD_ASSIGN_OR_RETURN(Specimen reduced,
                             ReduceWholly(*std::move(unknown), step, hooks));
    if (step == Depth::kCoarse) {
      MISFOLD_ASSIGN_OR_RETURN(std::optional<Specimen> prepared,
                               PreparedFailure(target_, reduced));
      if (prepared && depth < kDeepest && Failing(*prepared))
        return Resolve(*std::move(prepared), depth + 1);
      MISFOLD_ASSIGN_OR_RETURN(repair, HoldToRepair(reduced, hooks));
      coarse = WithRepair(LiteralPattern(reduced.graph), repair);
      if (const std::string id =
              DefectId(reduced.symptom(), coarse, reduced.options);
          !repair.empty() && ledger_.Knows(id) &&
          !ledger_.HasMilderCase(id, reduced.symptom().kind)) {
        CountHit(id);
        ledger_.AddAlias({id, reduced.symptom(),
                          WithRepair(PatternOf(reduced.graph, {}), repair),
                          reduced.options});
        return absl::OkStatus();
      }
    }
    // The graph may have needed two changes until it was fully reduced.
    if (step == Depth::kFull && repair.empty()) {
      ReduceHooks unused;
      MISFOLD_ASSIGN_OR_RETURN(repair, HoldToRepair(reduced, unused));
      coarse = WithRepair(std::move(coarse), repair);
    }
    // They go first, since one of them may be the cause of this one.
    for (Specimen& other : std::exchange(others, {}))
      MISFOLD_RETURN_IF_ERROR(Resolve(std::move(other), depth + 1));
    const uint64_t fingerprint = Fingerprint(reduced.graph);
    MISFOLD_ASSIGN_OR_RETURN(reduced,
                             WithoutFolding(target_, std::move(reduced)));
    MISFOLD_ASSIGN_OR_RETURN(unknown, PeelKnown(std::move(reduced)));
    if (!unknown) break;
    // The reducer may turn back into constants what WithoutFolding made inputs.
    if (Fingerprint(unknown->graph) != fingerprint && depth <= kDeepest)
      return Resolve(*std::move(unknown), depth + 1);
    const Ledger::Sketch sketch = {
        DefectId(unknown->symptom(), coarse, unknown->options),
        unknown->symptom(), coarse, unknown->options};
    if (IsToldByLastOp(sketch.symptom) && ledger_.Knows(sketch.id)) {
      CountHit(sketch.id);
      ledger_.AddAlias(sketch);
      unknown.reset();
      break;
    }
  }
  if (unknown && depth < kDeepest) {
    MISFOLD_ASSIGN_OR_RETURN(std::optional<Specimen> cause,
                             EarlierFailure(target_, *unknown));
    if (cause && Failing(*cause)) return Resolve(*std::move(cause), depth + 1);
  }
  if (unknown) MISFOLD_RETURN_IF_ERROR(Record(*unknown, coarse));

  // Reduction followed one defect, and the graph may hold another.
  if (depth > 0) return absl::OkStatus();
  MISFOLD_ASSIGN_OR_RETURN(std::optional<Specimen> rest, PeelKnown(*whole));
  return rest && Fingerprint(rest->graph) != Fingerprint(whole->graph)
             ? Resolve(*std::move(rest), depth + 1)
             : absl::OkStatus();
}

absl::StatusOr<std::optional<Specimen>> Investigator::PeelKnown(
    Specimen specimen) {
  const Ledger::Sketches sketches = ledger_.sketches();
  for (auto known = sketches->begin(); known != sketches->end();) {
    MISFOLD_ASSIGN_OR_RETURN(std::optional<Explanation> explanation,
                             Explain(specimen, *known));
    if (!explanation) {
      ++known;
      continue;
    }
    CountHit(known->id);
    if (!explanation->rest) {
      // The hit is counted, so a stop here leaves nothing unfinished.
      const absl::Status status = OfferPlainerCase(specimen, known->id);
      if (!absl::IsCancelled(status)) MISFOLD_RETURN_IF_ERROR(status);
      return std::nullopt;
    }
    specimen = *std::move(explanation->rest);
    known = sketches->begin();
  }
  return specimen;
}

// A graph may hold a pattern and fail for another reason. The defect is there
// if the matched ops fail by themselves, with no trait but the pattern's.
absl::StatusOr<bool> Investigator::Confirms(const Cutter& cutter,
                                            const NodeIds& match,
                                            Options options,
                                            const Ledger::Sketch& known) {
  // Which faults are on decides which defects there are.
  if (const auto needed = known.options.find(std::string(kFaultsOption));
      needed != known.options.end()) {
    const std::vector<std::string> planted = ListedIn(options, kFaultsOption);
    if (!absl::c_all_of(SplitList(needed->second),
                        [&](const std::string& fault) {
                          return absl::c_linear_search(planted, fault);
                        }))
      return false;
    options[needed->first] = needed->second;
  }
  std::optional<Graph> alone = cutter.Keep(match);
  if (!alone || known.symptom.kind == Kind::kContract) return alone.has_value();
  const std::string repair = RepairOf(known.pattern);
  if (Graph stripped = *alone;
      repair.empty() && StripOtherTraits(known.pattern, stripped))
    alone = std::move(stripped);
  MISFOLD_ASSIGN_OR_RETURN(
      const Specimen isolated,
      ExamineFor(known.symptom, target_, *alone, std::move(options)));
  if (!CanCause(known.symptom, isolated.symptom())) return false;
  // Alone, the ops have no user that a wrong shape could give a wrong value.
  if (known.symptom.kind == Kind::kWrongShape &&
      isolated.symptom().kind == Kind::kWrongValue)
    return false;
  // A long pattern that has no repair matches every near miss of its motif, and
  // would hide the wrong results of all those that have one.
  if (repair.empty() && (!IsLongPattern(isolated.graph) ||
                         known.symptom.kind < Kind::kWrongShape))
    return true;
  MISFOLD_ASSIGN_OR_RETURN(const std::optional<Repair> found,
                           FindRepair(target_, isolated, repair));
  return found.has_value() != repair.empty();
}

absl::StatusOr<std::optional<Investigator::Explanation>> Investigator::Explain(
    const Specimen& specimen, const Ledger::Sketch& known) {
  Symptom symptom = specimen.symptom();
  if (known.is_erratic) symptom.pass = known.symptom.pass;
  if (!CanCause(known.symptom, symptom)) return std::nullopt;
  // The pattern may appear only after earlier passes have run.
  std::optional<NodeIds> match = FindPattern(known.pattern, specimen.graph);
  const Graph* before = match ? nullptr : GraphBeforeFault(specimen.outcome);
  const Graph rewritten =
      before != nullptr && FindPattern(known.pattern, *before)
          ? BindInputs(Ops(), *before, specimen.outcome.verdict.inputs)
          : Graph();
  if (!match) match = FindPattern(known.pattern, rewritten);
  if (!match) return std::nullopt;
  const Cutter cutter(rewritten.size() > 0 ? rewritten : specimen.graph);
  MISFOLD_ASSIGN_OR_RETURN(
      const bool confirmed,
      known.is_erratic || IsSlowToRepeat(specimen.outcome.verdict)
          ? true
          : Confirms(cutter, *match, specimen.options, known));
  if (!confirmed) return std::nullopt;

  // Without the pattern's last op, what still fails is something else.
  const std::optional<Graph> cut = cutter.Drop({match->back()});
  if (!cut) return Explanation{known.id};
  const std::optional<Tensors> inputs = BoundInputs(*cut);
  MISFOLD_ASSIGN_OR_RETURN(
      Specimen rest, inputs
                         ? Examine(target_, *cut, specimen.options, {*inputs})
                         : Examine(target_, *cut, specimen.options));
  if (!Failing(rest)) return Explanation{known.id};
  // Cutting a defect out of the rewritten graph may not shrink the original,
  // and then this would never end.
  if (OperationCount(rest.graph) >= OperationCount(specimen.graph))
    return std::nullopt;
  return Explanation{known.id, std::move(rest)};
}

absl::Status Investigator::OfferPlainerCase(const Specimen& specimen,
                                            const std::string& id) {
  if (!specimen.options.empty() || !ledger_.ClaimPlainerCase(id))
    return absl::OkStatus();
  MISFOLD_ASSIGN_OR_RETURN(
      const Specimen reduced,
      ReduceWholly(specimen, Depth::kFull,
                   {.should_stop = config_.hooks.should_stop}));
  MISFOLD_ASSIGN_OR_RETURN(const Identity identity,
                           FindIdentity(target_, reduced));
  if (identity.direct_case ||
      DefectId(reduced.symptom(), identity.pattern, reduced.options) != id)
    return absl::OkStatus();
  MISFOLD_ASSIGN_OR_RETURN(Finding finding,
                           DescribeFinding(target_, reduced, identity.pattern));
  return ledger_.ReplaceCase(std::move(finding));
}

// If the pass is found by switching passes off, an intermittent failure is
// blamed on a random pass. So the same pattern under two passes counts as one
// defect.
bool Investigator::CountAsErratic(const Ledger::Sketch& sketch) {
  if (target_.info().blame_option.empty()) return false;
  const Ledger::Sketches sketches = ledger_.sketches();
  for (Ledger::Sketch known : *sketches) {
    if (known.symptom.pass == sketch.symptom.pass ||
        known.symptom.kind != sketch.symptom.kind ||
        known.symptom.stage != sketch.symptom.stage ||
        known.pattern != sketch.pattern)
      continue;
    CountHit(known.id);
    known.is_erratic = true;
    ledger_.AddAlias(std::move(known));
    return true;
  }
  return false;
}

absl::Status Investigator::Record(const Specimen& reduced,
                                  const Pattern& coarse) {
  const std::string repair =
      IsLongPattern(reduced.graph) ? RepairOf(coarse) : "";
  MISFOLD_ASSIGN_OR_RETURN(
      const Identity identity,
      repair.empty()
          ? FindIdentity(target_, reduced)
          : Identity{WithRepair(PatternOf(reduced.graph, {}), repair)});
  const Pattern& pattern = identity.pattern;
  const Ledger::Sketch sketch = {
      ledger_.AcceptedFault(reduced.options)
          .value_or(DefectId(reduced.symptom(), pattern, reduced.options)),
      reduced.symptom(), pattern, reduced.options};

  if (!ledger_.Knows(sketch.id) && CountAsErratic(sketch))
    return absl::OkStatus();
  const bool is_worse = ledger_.HasMilderCase(sketch.id, sketch.symptom.kind);
  if (ledger_.Knows(sketch.id) && !is_worse) {
    CountHit(sketch.id);
    if (!identity.direct_case && repair.empty())
      MISFOLD_RETURN_IF_ERROR(OfferPlainerCase(reduced, sketch.id));
  } else {
    MISFOLD_ASSIGN_OR_RETURN(
        Finding finding,
        DescribeFinding(target_, identity.direct_case.value_or(reduced),
                        pattern));
    if (!repair.empty()) {
      MISFOLD_ASSIGN_OR_RETURN(const std::optional<Repair> found,
                               FindRepair(target_, reduced, repair));
      if (found)
        finding.influence.insert(
            finding.influence.begin(),
            absl::StrCat("The same rewrite is right if ", found->text, "."));
    }
    finding.first_seen_s = seen_at_;
    finding.seed = config_.seed;
    if (is_worse) {
      CountHit(sketch.id);
      MISFOLD_RETURN_IF_ERROR(ledger_.ReplaceCase(std::move(finding)));
    } else {
      ids_.push_back(sketch.id);
      MISFOLD_RETURN_IF_ERROR(ledger_.Add(std::move(finding)));
    }
    MISFOLD_RETURN_IF_ERROR(FoldExplainedFindings(sketch));
  }
  // So that the next hit of this form is not reduced again.
  for (const Pattern& form :
       {WithRepair(LiteralPattern(reduced.graph), repair), coarse})
    ledger_.AddAlias({sketch.id, sketch.symptom, form, sketch.options});
  return absl::OkStatus();
}

// A finding that was reduced less far may turn out to be this defect.
absl::Status Investigator::FoldExplainedFindings(const Ledger::Sketch& cause) {
  for (const Ledger::Entry& entry : ledger_.Hit()) {
    const Finding& finding = entry.finding;
    if (entry.origin != Ledger::Origin::kThisRun || finding.id == cause.id ||
        !CanCause(cause.symptom, finding.symptom()))
      continue;
    if (IsSlowToRepeat(finding.verdict)) continue;
    MISFOLD_ASSIGN_OR_RETURN(const Specimen specimen,
                             Examine(target_, finding.graph, finding.options,
                                     {finding.verdict.inputs}));
    MISFOLD_ASSIGN_OR_RETURN(const std::optional<Explanation> explanation,
                             Explain(specimen, cause));
    if (explanation && !explanation->rest)
      MISFOLD_RETURN_IF_ERROR(ledger_.Fold(finding.id, cause.id));
  }
  return absl::OkStatus();
}

}  // namespace misfold
