#include "api/reference_check.h"

#include "report/text.h"
#include "support/status.h"
#include "targets/options.h"

namespace misfold {
namespace {

Outcome DoubtedReference(const TargetInfo& target, const Graph& graph,
                         const Outcome& unoptimized) {
  const Verdict& verdict = unoptimized.verdict;
  const std::vector<std::string> differences =
      Differences(PlainFinding(target, graph, {}, unoptimized));
  return {.verdict = {
              .skipped = Skip(absl::StrCat(
                  "misfold's reference disagrees with the unoptimized run, so "
                  "this is no finding: ",
                  KindName(verdict.kind), " with ",
                  OptionsText(target.unoptimized))),
              .message = differences.empty() ? verdict.message : differences[0],
              .inputs = verdict.inputs}};
}

}  // namespace

absl::StatusOr<std::optional<Outcome>> DoubtsOfReference(
    Target& target, const SizedCase& sized) {
  MISFOLD_ASSIGN_OR_RETURN(
      const Outcome plain,
      Check(target, sized.graph, target.info().unoptimized, sized.inputs));
  if (!Fails(plain.verdict.kind, /*strict=*/false)) return std::nullopt;
  return DoubtedReference(target.info(), sized.graph, plain);
}

absl::StatusOr<Outcome> CheckWithSoundReference(Target& target,
                                                const SizedCase& sized,
                                                const Options& options) {
  Options plain = target.info().unoptimized;
  plain.insert(options.begin(), options.end());
  if (plain == options)
    return Check(target, sized.graph, options, sized.inputs);
  MISFOLD_ASSIGN_OR_RETURN(const Outcome unoptimized,
                           Check(target, sized.graph, plain, sized.inputs));
  const Kind doubt = unoptimized.verdict.kind;
  if (Fails(doubt, /*strict=*/false))
    return DoubtedReference(target.info(), sized.graph, unoptimized);
  MISFOLD_ASSIGN_OR_RETURN(Outcome outcome,
                           Check(target, sized.graph, options, sized.inputs));
  // An overflow or a NaN does not explain a worse verdict. Among made-up inputs
  // some have one, and that does not spoil a pass on them all.
  const Kind kind = outcome.verdict.kind;
  if (doubt != Kind::kNone && kind <= doubt &&
      (kind != Kind::kNone || !sized.has_own_inputs))
    return DoubtedReference(target.info(), sized.graph, unoptimized);
  return outcome;
}

}  // namespace misfold
