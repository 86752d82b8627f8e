#include "triage/recognizer.h"

#include "dialects/list.h"
#include "ir/edit.h"
#include "targets/options.h"
#include "triage/repair.h"

namespace misfold {
namespace {

// A graph may hold a pattern and fail for another reason. The defect is there
// if the matched ops fail by themselves, with no trait but the pattern's.
absl::StatusOr<bool> Confirms(Target& target, const CheckedCase& checked,
                              const Cutter& cutter, const NodeIds& match,
                              const DefectIndex::Signature& known) {
  Options options = checked.options;
  // Which faults are on decides which defects there are.
  if (const auto needed = known.options.find(kFaultsOption);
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
  const std::optional<ChangeKey> repair = RepairOf(known.pattern);
  if (Graph stripped = *alone;
      !repair && StripOtherTraits(known.pattern, stripped))
    alone = std::move(stripped);
  MISFOLD_ASSIGN_OR_RETURN(
      const CheckedCase isolated,
      CheckVariant(known.symptom, target, checked, *alone, std::move(options)));
  if (!CanCause(known.symptom, isolated.symptom())) return false;
  // Alone, the ops have no user that a wrong shape could give a wrong value.
  if (known.symptom.kind == Kind::kWrongShape &&
      isolated.symptom().kind == Kind::kWrongValue)
    return false;
  // A long pattern that has no repair matches every near miss of its motif, and
  // would hide the wrong results of all those that have one.
  if (!repair && (!IsLongPattern(isolated.graph) ||
                  known.symptom.kind < Kind::kWrongShape))
    return true;
  MISFOLD_ASSIGN_OR_RETURN(const std::optional<Repair> found,
                           FindRepair(target, isolated, repair));
  return found.has_value() == repair.has_value();
}

}  // namespace

// A result of the wrong shape breaks whatever uses it, each user in its own
// way.
bool CanCause(const Symptom& cause, const Symptom& effect) {
  // A converter may run a faulty kernel early, to learn what a user of it gets.
  if (cause.cause == Cause::kCrashAnywhere &&
      effect.cause == Cause::kCrashAnywhere)
    return cause.pass == effect.pass;
  if (cause.pass != effect.pass ||
      (cause.pass.empty() && cause.stage != effect.stage))
    return false;
  return SameAcrossVersions(cause, effect) ||
         (cause.kind == Kind::kWrongShape &&
          (IsMalformation(effect.kind) || effect.kind == Kind::kWrongValue));
}

absl::StatusOr<std::optional<Recognition>> Recognize(
    Target& target, const CheckedCase& checked,
    const DefectIndex::Signature& known,
    absl::FunctionRef<bool(const CheckedCase&)> fails) {
  Symptom symptom = checked.symptom();
  if (known.is_erratic) symptom.pass = known.symptom.pass;
  if (!CanCause(known.symptom, symptom)) return std::nullopt;
  // The id of a fusion's defect uses no pattern, so the repair alone tells it.
  // With that one change the whole graph is right, and holds no other defect.
  // A change of all sizes or types would mend too many. A worse failure is left
  // to be reduced, so that it becomes the finding's case.
  if (const std::optional<ChangeKey> key = RepairOf(known.pattern);
      key && !key->part.empty() && !known.is_alias && !symptom.pass.empty() &&
      symptom.kind <= known.symptom.kind && IsLongPattern(checked.graph) &&
      !IsSlowToRepeat(checked.outcome.verdict)) {
    MISFOLD_ASSIGN_OR_RETURN(const std::optional<Repair> repair,
                             FindRepair(target, checked, key));
    if (repair) return Recognition();
  }
  // The pattern may appear only after earlier passes have run.
  std::optional<NodeIds> match = FindPattern(known.pattern, checked.graph);
  const Graph* before = match ? nullptr : GraphBeforeFault(checked.outcome);
  const Graph rewritten =
      before != nullptr && FindPattern(known.pattern, *before)
          ? BindInputs(Ops(), *before, checked.outcome.verdict.inputs)
          : Graph();
  if (!match) match = FindPattern(known.pattern, rewritten);
  if (!match) return std::nullopt;
  const Cutter cutter(rewritten.size() > 0 ? rewritten : checked.graph);
  MISFOLD_ASSIGN_OR_RETURN(
      const bool confirmed,
      known.is_erratic || IsSlowToRepeat(checked.outcome.verdict)
          ? true
          : Confirms(target, checked, cutter, *match, known));
  if (!confirmed) return std::nullopt;

  // Without the pattern's last op, what still fails is something else.
  const std::optional<Graph> cut = cutter.Drop({match->back()});
  if (!cut) return Recognition();
  std::vector<Tensors> inputs;
  if (std::optional<Tensors> own = BoundInputs(*cut))
    inputs = {*std::move(own)};
  const bool traces_slowly = target.info().costs.traces_slowly;
  if (traces_slowly) {
    MISFOLD_ASSIGN_OR_RETURN(
        const CheckedCase glimpse,
        CheckVariant(symptom, target, checked, *cut, checked.options));
    if (!fails(glimpse)) return Recognition();
  }
  // On such a target, later stages would take most of the time.
  MISFOLD_ASSIGN_OR_RETURN(CheckedCase rest,
                           CheckCase(target, *cut, checked.options, inputs,
                                     traces_slowly ? symptom.stage : ""));
  if (!fails(rest)) return Recognition();
  // Cutting a defect out of the rewritten graph may not shrink the original,
  // and then this would never end.
  if (OperationCount(rest.graph) >= OperationCount(checked.graph))
    return std::nullopt;
  return Recognition{std::move(rest)};
}

}  // namespace misfold
