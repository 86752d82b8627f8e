#include "campaign/campaign.h"

#include "absl/strings/str_replace.h"
#include "embed/pass.h"
#include "findings/store.h"
#include "targets/sample/faults.h"
#include "testing/testing.h"
#include "triage/investigator.h"

namespace misfold {
namespace {

CampaignResult FuzzSample(const std::string& faults, CampaignConfig config) {
  const Scratch scratch;
  config.open_target = [&] {
    return OpenTarget(TargetSpec::Parse("sample", {{"faults", faults}}));
  };
  if (config.out.empty()) config.out = scratch / "out";
  CampaignObserver silent;
  return RunCampaign(config, silent).value();
}

TEST(Investigator, ACampaignTakesNoEstimateForAFinding) {
  const std::unique_ptr<Target> target = Open("sample");
  DefectIndex defects("", [](const Finding& /*finding*/) {});
  const CheckedCase estimated = {
      .outcome = {.verdict = {.kind = Kind::kWrongValue,
                              .wrong = {{0, 0}},
                              .basis = Basis::kEstimate}}};
  EXPECT_TRUE(Investigator(*target, defects, {}).Failing(estimated));
  EXPECT_FALSE(
      Investigator(*target, defects, {.needs_proof = true}).Failing(estimated));
}

TEST(Investigator, AWrongShapeHidesNoWrongValueOfTheSameOp) {
  // The negation of a scalar gets an axis, and any other is dropped.
  const std::unique_ptr<Target> target = MakePassTarget([](Graph graph) {
    if (graph[graph.root].op->name != "negate") return graph;
    if (graph.size() == 2 && graph[0].shape.ToString() == "s32[]")
      return Parse("x = s32[] parameter(0) y = s32[1] reshape(x)");
    if (graph[graph.root].shape.rank() > 0)
      graph.root = graph[graph.root].operands[0];
    return graph;
  });
  const Scratch scratch;
  std::vector<Kind> kinds;
  DefectIndex defects(scratch / "out", [&](const Finding& finding) {
    kinds.push_back(finding.verdict.kind);
  });
  Investigator investigator(*target, defects, {});
  for (const char* lines : {"x = s32[] parameter(0) y = s32[] negate(x)",
                            "x = s32[3] parameter(0) y = s32[3] negate(x)"})
    ASSERT_EQ(
        investigator.Investigate(CheckCase(*target, Parse(lines), {}).value()),
        absl::OkStatus());
  EXPECT_THAT(kinds,
              testing::ElementsAre(Kind::kWrongShape, Kind::kWrongValue));
}

TEST(DefectIndex, AsksForAWorseCaseOnlyOfItsOwnFindings) {
  const Scratch scratch;
  DefectIndex defects(scratch / "out", [](const Finding& /*finding*/) {});
  const auto finding = [](const std::string& id) {
    Finding made = {.graph = Parse("x = s32[] parameter(0)"),
                    .verdict = {.kind = Kind::kInvalidOutput}};
    made.id = id;
    return made;
  };
  defects.Load({{.finding = finding("accepted")}},
               DefectIndex::Origin::kBaseline);
  ASSERT_EQ(defects.Add(finding("new")), absl::OkStatus());
  EXPECT_TRUE(defects.HasMilderCase("new", Kind::kWrongValue));
  EXPECT_FALSE(defects.HasMilderCase("new", Kind::kInvalidOutput));
  EXPECT_FALSE(defects.HasMilderCase("accepted", Kind::kWrongValue));
}

class PlantedFault : public testing::TestWithParam<sample::Fault> {};

TEST_P(PlantedFault, IsFoundBlindReducedAndBlamed) {
  const CampaignResult result =
      FuzzSample(std::string(GetParam().name),
                 {.runs = 200'000, .max_findings = 1, .seed = 1});
  ASSERT_FALSE(result.findings.empty());
  EXPECT_TRUE(IsPlanted(result.findings[0]));
  EXPECT_LE(OperationCount(result.findings[0].graph), 4);
  EXPECT_EQ(result.findings[0].verdict.place.stage, GetParam().stage);
}

INSTANTIATE_TEST_SUITE_P(
    Sample, PlantedFault,
    testing::ValuesIn(sample::Faults().begin(), sample::Faults().end()),
    [](const auto& test) {
      return absl::StrReplaceAll(test.param.name, {{"-", "_"}});
    });

TEST(Campaign, ACorrectCompilerGivesNoFindingAndFewSkips) {
  CampaignResult result =
      FuzzSample("", {.runs = 6000, .seed = 7, .jobs = 2, .strict = true});
  EXPECT_TRUE(result.findings.empty());
  EXPECT_EQ(result.summary.graphs, 6000);
  EXPECT_GT(result.summary.checked, 5700);
  EXPECT_GT(result.summary.changed["import"], 500);
  EXPECT_GT(result.summary.changed["lower"], 500);
}

TEST(Campaign, ASeedGivesTheSameRunAndAShardAnother) {
  const auto run = [](int shard) {
    return FuzzSample("direction-lower",
                      {.runs = 400, .seed = 5, .shard = shard})
        .summary;
  };
  const Summary first = run(0);
  const Summary again = run(0);
  EXPECT_EQ(first.findings, again.findings);
  EXPECT_EQ(first.changed, again.changed);
  EXPECT_NE(first.changed, run(1).changed);
}

TEST(Campaign, ADefectHasOneIdWhateverTheSeed) {
  const auto ids = [](int seed) {
    std::vector<std::string> found;
    for (const Finding& finding :
         FuzzSample("direction-kernel", {.runs = 500, .seed = seed}).findings)
      found.push_back(finding.id);
    return found;
  };
  const std::vector<std::string> first = ids(1);
  EXPECT_EQ(first.size(), 1);
  EXPECT_EQ(ids(2), first);
}

TEST(Campaign, ResumesInItsFolder) {
  const Scratch scratch;
  const auto hits = [&](int seed) {
    return FuzzSample("direction-kernel",
                      {.runs = 300, .seed = seed, .out = scratch / "out"})
        .summary.findings.begin()
        ->second;
  };
  const int64_t total = hits(1) + hits(2);
  EXPECT_EQ(ReadFindings(scratch / "out").value().at(0).finding.hits, total);
}

}  // namespace
}  // namespace misfold
