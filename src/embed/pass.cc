#include "embed/pass.h"

#include "api/session.h"
#include "dialects/list.h"
#include "ir/verifier.h"
#include "report/campaign_report.h"
#include "report/check_report.h"
#include "report/text.h"

namespace misfold {
namespace {

class PassTarget final : public Target {
 public:
  PassTarget(Pass pass, const Dialect& dialect, bool takes_composite_ops)
      : pass_(std::move(pass)) {
    info_.takes_composite_ops = takes_composite_ops;
    info_.dialect = &dialect;
  }

  const TargetInfo& info() const override { return info_; }

  absl::StatusOr<std::vector<Answer>> Run(
      absl::Span<const Request> requests) override {
    std::vector<Answer> answers;
    for (const Request& request : requests)
      answers.push_back(AnswerTo(*request.graph));
    return answers;
  }

 private:
  Answer AnswerTo(const Graph& graph) const {
    const Place place = {"optimize"};
    absl::StatusOr<Graph> result = pass_(graph);
    if (absl::IsUnimplemented(result.status()))
      return {.skipped = Skip(absl::StrCat("the pass does not implement it: ",
                                           result.status().message()))};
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

std::optional<std::string> CheckPassOn(const Pass& pass, GraphSource graph) {
  // The pass gets the graph as its author wrote it, with no op lowered.
  const auto make = [&](const Dialect& dialect) {
    return std::make_unique<PassTarget>(pass, dialect,
                                        /*takes_composite_ops=*/true);
  };
  const absl::StatusOr<CheckResult> result = Session().Check(
      {.subject = {.graph = std::move(graph)}, .target = {.make = make}});
  if (!result.ok()) return std::string(result.status().message());
  const Verdict& verdict = result->finding.verdict;
  if (Fails(verdict.kind, /*strict=*/false)) return CheckText(*result);
  if (!verdict.skipped.empty()) return "not judged: " + CheckText(*result);
  return std::nullopt;
}

}  // namespace

std::unique_ptr<Target> MakePassTarget(Pass pass, const Dialect& dialect) {
  return std::make_unique<PassTarget>(std::move(pass), dialect,
                                      /*takes_composite_ops=*/false);
}

std::optional<std::string> CheckPass(const Pass& pass, absl::string_view text) {
  return CheckPassOn(pass, {.path = "graph", .bytes = std::string(text)});
}

std::optional<std::string> CheckPassOnFile(const Pass& pass,
                                           const std::filesystem::path& path) {
  return CheckPassOn(pass, {path});
}

std::optional<std::string> FuzzPass(const Pass& pass,
                                    const PassFuzzing& fuzzing) {
  const absl::StatusOr<TemporaryFolder> folder = TemporaryFolder::Create();
  if (!folder.ok()) return std::string(folder.status().message());
  const auto make = [&](const Dialect& dialect) {
    return MakePassTarget(pass, dialect);
  };
  const absl::StatusOr<CampaignResult> result =
      Session().Fuzz({.target = {.make = make},
                      .campaign = {.runs = fuzzing.runs,
                                   .max_findings = 1,
                                   .seed = fuzzing.seed,
                                   .out = folder->path(),
                                   .generator = fuzzing.generator}});
  if (!result.ok()) return std::string(result.status().message());
  if (!result->findings.empty()) return FindingText(result->findings[0]);
  if (CheckedTooLittle(result->summary))
    return CampaignText(folder->path(), *result);
  return std::nullopt;
}

}  // namespace misfold
