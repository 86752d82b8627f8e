#include "embed/pass.h"

#include "campaign/campaign.h"
#include "dialects/list.h"
#include "ir/verifier.h"
#include "report/agreement.h"
#include "report/campaign_report.h"
#include "report/text.h"

namespace misfold {
namespace {

class PassTarget final : public Target {
 public:
  PassTarget(Pass pass, const Dialect& dialect) : pass_(std::move(pass)) {
    SetDialect(dialect, info_);
  }

  const TargetInfo& info() const override { return info_; }

  absl::StatusOr<std::vector<Answer>> Run(
      absl::Span<const Request> requests) override {
    std::vector<Answer> answers;
    for (const Request& request : requests)
      answers.push_back(RunOne(*request.graph));
    return answers;
  }

 private:
  Answer RunOne(const Graph& graph) const {
    const Place place = {"optimize"};
    absl::StatusOr<Graph> result = pass_(graph);
    if (absl::IsUnimplemented(result.status()))
      return {.skipped = absl::StrCat("the pass does not implement it: ",
                                      result.status().message())};
    const absl::Status valid = result.ok() ? Verify(*result) : result.status();
    if (!valid.ok())
      return {.failure = {Kind::kInvalidOutput, place,
                          std::string(valid.message())}};
    result->dialect = &DialectOf(info_);
    if (Fingerprint(*result) == Fingerprint(graph))
      return {.stages = {{.place = place}}};
    return {.stages = {{.place = place, .graph = *std::move(result)}}};
  }

  Pass pass_;
  TargetInfo info_ = {.label = "pass"};
};

absl::StatusOr<std::optional<std::string>> CheckOneGraph(
    const Pass& pass, const absl::StatusOr<Graph>& read) {
  MISFOLD_ASSIGN_OR_RETURN(const Graph graph, read);
  const std::unique_ptr<Target> owned = MakePassTarget(pass, DialectOf(graph));
  Target& target = *owned;
  MISFOLD_ASSIGN_OR_RETURN(const std::vector<Tensors> inputs, OwnInputs(graph));
  MISFOLD_ASSIGN_OR_RETURN(const Outcome outcome,
                           Check(target, graph, {}, inputs));
  if (Fails(outcome.verdict.kind, /*strict=*/false))
    return FindingText(PlainFinding(target.info(), graph, {}, outcome));
  if (!outcome.verdict.skipped.empty())
    return "not judged: " +
           AgreementText(PlainFinding(target.info(), graph, {}, outcome));
  return std::nullopt;
}

}  // namespace

std::unique_ptr<Target> MakePassTarget(Pass pass) {
  return MakePassTarget(std::move(pass), CoreDialect());
}

std::unique_ptr<Target> MakePassTarget(Pass pass, const Dialect& dialect) {
  return std::make_unique<PassTarget>(std::move(pass), dialect);
}

std::optional<std::string> CheckPass(const Pass& pass,
                                     absl::string_view hlo_text) {
  const absl::StatusOr<std::optional<std::string>> report =
      CheckOneGraph(pass, ParseOwnText(hlo_text));
  return report.ok() ? *report : std::string(report.status().message());
}

std::optional<std::string> FuzzPass(const Pass& pass,
                                    const PassFuzzing& fuzzing) {
  const absl::StatusOr<TemporaryFolder> folder = TemporaryFolder::Create();
  if (!folder.ok()) return std::string(folder.status().message());
  CampaignObserver silent;
  const absl::StatusOr<CampaignResult> result =
      RunCampaign({.open_target =
                       [&] {
                         return OpenedTarget{MakePassTarget(
                             pass, DialectOf(fuzzing.generator))};
                       },
                   .runs = fuzzing.runs,
                   .max_findings = 1,
                   .seed = fuzzing.seed,
                   .out = folder->path(),
                   .generator = fuzzing.generator},
                  silent);
  if (!result.ok()) return std::string(result.status().message());
  if (!result->findings.empty()) return FindingText(result->findings[0]);
  if (CheckedTooLittle(result->summary))
    return CampaignText(folder->path(), *result);
  return std::nullopt;
}

}  // namespace misfold
