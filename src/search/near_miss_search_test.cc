// A pass that fuses a long chain and lacks one precondition, as a user's might.

#include "search/near_miss_search.h"

#include "absl/strings/str_replace.h"
#include "campaign/campaign.h"
#include "dialects/hlo/printer.h"
#include "dialects/list.h"
#include "embed/pass.h"
#include "ir/edit.h"
#include "report/campaign_report.h"
#include "report/text.h"
#include "search/motifs.h"
#include "testing/testing.h"
#include "triage/recognizer.h"
#include "triage/repair.h"

namespace misfold {
namespace {

// y = -(-(...(a - b))), with an even number of negations.
std::string NegationChain(int negations) {
  std::string lines =
      "a = s32[3] parameter(0) b = s32[3] parameter(1) m = s32[3] multiply(a, "
      "a) "
      "n0 = s32[3] subtract(m, b)";
  for (int i = 1; i <= negations; ++i)
    absl::StrAppend(&lines, " n", i, " = s32[3] negate(n", i - 1, ")");
  return lines;
}

// Drops the negations. With `has_slip` it takes the square for the first
// operand of the subtraction, wherever that stands.
Pass DropNegations(int negations, bool has_slip) {
  return [=](Graph graph) {
    NodeId id = graph.root;
    for (int i = 0; i < negations; ++i) {
      if (graph[id].op->name != "negate") return graph;
      id = graph[id].operands[0];
    }
    if (graph[id].op->name != "subtract") return graph;
    NodeIds& operands = graph[id].operands;
    if (has_slip && graph[operands[1]].op->name == "multiply")
      absl::c_reverse(operands);
    graph.root = id;
    RemoveDeadNodes(graph);
    return graph;
  };
}

CampaignResult FuzzLike(const std::string& model, const Pass& pass) {
  const Scratch scratch;
  CampaignObserver silent;
  return RunCampaign(
             {.open_target = [&] { return OpenedTarget{MakePassTarget(pass)}; },
              .runs = 1500,
              .max_findings = 1,
              .out = scratch / "out",
              .like = {scratch.Write("model.hlo", Module(model))}},
             silent)
      .value();
}

TEST(NearMisses, FindASlipInALongRuleAndNameItsRepair) {
  for (int negations : {4, 14}) {
    const CampaignResult result =
        FuzzLike(NegationChain(negations), DropNegations(negations, true));
    ASSERT_EQ(result.findings.size(), 1);
    EXPECT_EQ(OperationCount(result.findings[0].graph), negations + 2);
    EXPECT_THAT(FindingText(result.findings[0]),
                HasSubstr("is right if the operands of subtract are swapped"));
  }
}

TEST(NearMisses, ARepairRecognizesNoFailureThatIsWorseThanTheKnownOne) {
  const std::unique_ptr<Target> target = MakePassTarget(DropNegations(4, true));
  const Graph graph =
      Parse(absl::StrReplaceAll(NegationChain(4), {{"(m, b)", "(b, m)"}}));
  CheckedCase checked = CheckCase(*target, graph, {}).value();
  ASSERT_EQ(checked.outcome.verdict.kind, Kind::kWrongValue);
  checked.outcome.verdict.place.pass = "fuse";
  const ChangeKey key = FindRepair(*target, checked).value().value().key;
  DefectIndex::Signature known = {.symptom = checked.symptom(),
                                  .pattern = WithRepair({{"absent"}}, key)};
  const auto fails = [](const CheckedCase& /*rest*/) { return false; };
  EXPECT_TRUE(Recognize(*target, checked, known, fails).value());
  known.symptom.kind = Kind::kWrongShape;
  EXPECT_FALSE(Recognize(*target, checked, known, fails).value());
}

TEST(NearMisses, FindNothingInARightRule) {
  const CampaignResult result =
      FuzzLike(NegationChain(4), DropNegations(4, false));
  EXPECT_TRUE(result.findings.empty());
  EXPECT_FALSE(IsInconclusive(result));
}

TEST(NearMisses, ARuleThatNeverFiresIsNoPass) {
  const CampaignResult result =
      FuzzLike(NegationChain(4), [](Graph graph) { return graph; });
  EXPECT_TRUE(IsInconclusive(result));
  EXPECT_THAT(CampaignText("out", result),
              HasSubstr("the target rewrote no graph"));
}

TEST(NearMisses, TheSearchMovesToThePairOfOpsThatFiresARule) {
  Random random(1);
  Generator generator({});
  NearMissSearch search(generator, random, {});
  const auto learn = [&](int origin, const Graph& graph) {
    Answer answer = {.has_unread_stage = true};
    if (PrintHlo(graph).find("abs(") != std::string::npos)
      answer.fired = {"rule"};
    search.Learn(origin, graph, {}, answer, /*is_right=*/true);
  };
  learn(NearMissSearch::kElsewhere,
        Parse(NegationChain(6) + " y = s32[3] abs(n6)"));
  const NearMissSearch::Candidate pair = search.Next().value();
  EXPECT_EQ(OperationCount(pair.seed.graph), 2);
  learn(pair.origin, pair.seed.graph);
  for (int i = 0; i < 5; ++i)
    EXPECT_LE(OperationCount(search.Next().value().seed.graph), 4);
}

TEST(Motifs, EveryBuiltInOneIsRead) {
  size_t count = 0;
  for (const Dialect* dialect : Dialects()) {
    for (const absl::StatusOr<Graph>& motif : BuiltInMotifs(*dialect)) {
      EXPECT_EQ(motif.status(), absl::OkStatus());
      ++count;
    }
  }
  // StableHLO also has those of HLO.
  EXPECT_EQ(count,
            EmbeddedMotifs().size() + BuiltInMotifs(CoreDialect()).size());
}

TEST(Motifs, TheModelsAreSomeOfAllInTheSameOrder) {
  for (const Dialect* dialect : Dialects()) {
    const auto texts = [&](MotifSet set) {
      std::vector<std::string> all;
      for (const absl::StatusOr<Graph>& motif : BuiltInMotifs(*dialect, set))
        all.push_back(PrintHlo(*motif));
      return all;
    };
    const std::vector<std::string> all = texts(MotifSet::kAll);
    const std::vector<std::string> models = texts(MotifSet::kModels);
    EXPECT_TRUE(texts(MotifSet::kNone).empty());
    ASSERT_FALSE(models.empty()) << dialect->name;
    ASSERT_LT(models.size(), all.size());
    auto place = all.begin();
    for (const std::string& model : models) {
      place = std::find(place, all.end(), model);
      ASSERT_NE(place, all.end()) << model;
    }
    // By name, some rules come before the last model.
    EXPECT_GE(place - all.begin(), std::ssize(models));
  }
}

TEST(Motifs, ShrinkingKeepsAReshapeThatSplitsAnAxis) {
  const std::vector<Graph> motifs = MotifsOf(
      Parse("x = f32[128,384] parameter(0) h = f32[128,12,32] reshape(x) y = "
            "f32[12,128,32] transpose(h), dimensions={1,0,2}"));
  ASSERT_EQ(motifs.size(), 1);
  EXPECT_EQ(OperationCount(motifs[0]), 2);
  EXPECT_LE(motifs[0].result_shape().element_count(), 200);
}

}  // namespace
}  // namespace misfold
