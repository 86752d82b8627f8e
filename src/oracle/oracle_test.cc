#include "oracle/oracle.h"

#include "check/check.h"
#include "inputs/own_inputs.h"
#include "report/check_report.h"
#include "testing/testing.h"

namespace misfold {
namespace {

Verdict DiffWithFullEffort(const std::string& before, const std::string& after,
                           const std::string& inputs) {
  const Graph graph = Parse(before);
  return Judge(graph, {.stages = {{.graph = Parse(after)}}},
               {ParseInputs(graph, inputs)});
}

// Many layers of tanh(w . h). `middle` stands in layer 20, and gives s from d.
std::string DeepNetwork(const std::string& middle) {
  std::string lines =
      "h0 = f32[4] parameter(0) k = f32[4] constant({0.1, 0.2, 0.3, 0.4}) w = "
      "f32[4,4] constant({{0.9, -0.8, 0.3, 0.1}, {0.7, 0.9, -0.2, 0.4}, {-0.3, "
      "0.2, 0.9, -0.8}, {0.1, -0.4, 0.8, 0.9}}) ";
  for (int i = 1; i <= 24; ++i) {
    const std::string sum = i == 20 ? "d" : absl::StrCat("d", i);
    absl::StrAppend(&lines, sum, " = f32[4] dot(w, h", i - 1,
                    "), lhs_contracting_dims={1}, rhs_contracting_dims={0} ",
                    i == 20 ? middle : "", " h", i, " = f32[4] tanh(",
                    i == 20 ? "s" : sum, ") ");
  }
  return lines;
}

constexpr const char* kDeepInput = "[[0.3, -0.7, 0.2, 0.9]]";

TEST(Oracle, AnEstimateSeesASmallSlipInADeepGraphAndNamesItsPlace) {
  const Verdict verdict = DiffWithFullEffort(
      DeepNetwork("s = f32[4] add(d, k)"),
      DeepNetwork(
          "j = f32[4] constant({0.1002, 0.2, 0.3, 0.4}) s = f32[4] add(d, j)"),
      kDeepInput);
  EXPECT_EQ(verdict.kind, Kind::kWrongValue);
  EXPECT_EQ(verdict.basis, Basis::kEstimate);
  EXPECT_THAT(verdict.message, HasSubstr("from tensor s (add) on"));
}

TEST(Oracle, AnEstimateAllowsAnotherRoundingInADeepGraph) {
  const Verdict verdict = DiffWithFullEffort(
      DeepNetwork("s = f32[4] divide(d, k)"),
      DeepNetwork("j = f32[4] constant({10, 5, 3.3333333, 2.5}) "
                  "s = f32[4] multiply(d, j)"),
      kDeepInput);
  EXPECT_EQ(verdict.kind, Kind::kNone);
  EXPECT_EQ(verdict.skipped.text(), "");
}

TEST(Oracle, AnEstimateGivesARewriteNoSlackForItsOwnRounding) {
  for (const std::string loss :
       {"t = f32[4] add(d, k) n = f16[4] convert(t) s = f32[4] convert(n)",
        "t = f32[4] add(d, k) c = f32[4] constant({1e5, 1e5, 1e5, 1e5}) "
        "u = f32[4] add(t, c) s = f32[4] subtract(u, c)",
        "t = f32[4] add(d, k) c = f32[4] constant({1e30, 1e30, 1e30, 1e30}) "
        "u = f32[4] multiply(c, c) v = f32[4] subtract(u, u) "
        "s = f32[4] add(t, v)"}) {
    const Verdict verdict = DiffWithFullEffort(
        DeepNetwork("s = f32[4] add(d, k)"), DeepNetwork(loss), kDeepInput);
    EXPECT_EQ(verdict.kind, Kind::kWrongValue) << loss;
    EXPECT_TRUE(verdict.is_loss) << loss;
  }
}

// The deep network's result, and `more` of it as a second output called o.
std::string WithSecondOutput(const std::string& middle, const std::string& type,
                             const std::string& more) {
  return absl::StrCat(DeepNetwork(middle), more, " y = (f32[4], ", type,
                      ") tuple(h24, o)");
}

TEST(Oracle, AnOutputThatIsZeroUpToRoundingIsJudged) {
  const auto centred_sum = [](const std::string& count) {
    return WithSecondOutput(
        "s = f32[4] add(d, k)", "f32[]",
        "z = f32[] constant(0) n = f32[] constant(" + count +
            ") t = f32[] reduce(h24, z), dimensions={0}, to_apply=addf "
            "m = f32[] divide(t, n) b = f32[4] broadcast(m), dimensions={} "
            "c = f32[4] subtract(h24, b) "
            "o = f32[] reduce(c, z), dimensions={0}, to_apply=addf");
  };
  const Verdict same =
      DiffWithFullEffort(centred_sum("4"), centred_sum("4"), kDeepInput);
  EXPECT_EQ(same.kind, Kind::kNone);
  EXPECT_EQ(same.skipped.text(), "");
  EXPECT_EQ(
      DiffWithFullEffort(centred_sum("4"), centred_sum("4.01"), kDeepInput)
          .kind,
      Kind::kWrongValue);
}

TEST(Oracle, AnOutputThatCannotBeJudgedLeavesTheOthersJudged) {
  const auto with = [](const std::string& middle) {
    return WithSecondOutput(middle, "s32[]",
                            "z = s32[] constant(0) o = s32[] divide(z, z)");
  };
  const std::string original = with("s = f32[4] add(d, k)");
  const Verdict same = DiffWithFullEffort(original, original, kDeepInput);
  EXPECT_EQ(same.skipped.text(), Skip(SkipReason::kOutputUnspecified).text());
  EXPECT_EQ(same.output_tallies.at(0).compared, 4);
  EXPECT_EQ(
      DiffWithFullEffort(original,
                         with("j = f32[4] constant({0.1002, 0.2, 0.3, 0.4}) "
                              "s = f32[4] add(d, j)"),
                         kDeepInput)
          .kind,
      Kind::kWrongValue);
}

TEST(Oracle, OwnInputsShowLostPrecisionAndOverflow) {
  const auto kind = [](const std::string& before, const std::string& after) {
    const Graph graph = Parse(before);
    return Judge(graph, {.stages = {{.graph = Parse(after)}}},
                 OwnInputs(graph).value())
        .kind;
  };
  const std::string factors =
      "a = f32[8,512] parameter(0) b = f32[512,8] parameter(1) ";
  const std::string axes =
      ", lhs_contracting_dims={1}, rhs_contracting_dims={0}";
  EXPECT_EQ(kind(factors + "y = f32[8,8] dot(a, b)" + axes,
                 factors +
                     "h = f16[8,512] convert(a) c = f32[8,512] convert(h) "
                     "y = f32[8,8] dot(c, b)" +
                     axes),
            Kind::kWrongValue);
  const std::string input = "x = f32[6] parameter(0) ";
  EXPECT_EQ(kind(input + "y = f32[6] logistic(x)",
                 input + "e = f32[6] exponential(x) c = f32[6] constant({1, 1, "
                         "1, 1, 1, 1}) "
                         "s = f32[6] add(e, c) y = f32[6] divide(e, s)"),
            Kind::kWrongValue);
}

TEST(Oracle, OtherInputsDoNotStandInForAnExecutionThatWasNotCompared) {
  const Graph graph = Parse(
      "x = s32[] parameter(0) w = s32[] parameter(1) y = s32[] divide(x, w)");
  const Tensors inputs = ParseInputs(graph, "[1, 0]");
  const Answer answer = {
      .stages = {{.graph = graph}, {.outputs = {{inputs[0]}}}}};
  EXPECT_EQ(Judge(graph, answer, {inputs}).skipped.text(),
            Skip(SkipReason::kAllUnspecified).text());
}

TEST(Oracle, OrdinaryInputsShowWhatANanHid) {
  const std::string start = "x = f32[2] parameter(0) y = f32[2] parameter(1) ";
  EXPECT_EQ(DiffWithFullEffort(start + "z = f32[2] subtract(x, y)",
                               start + "z = f32[2] subtract(y, x)",
                               R"([["inf", "inf"], [1, 1]])")
                .kind,
            Kind::kWrongValue);
}

TEST(Oracle, AnAgreeingCounterDoesNotPassAnUndecidedOutput) {
  const std::string start =
      "x = f32[] parameter(0) n = s32[] constant(5) t = f32[] constant(3) p = "
      "f32[] multiply(x, t) q = f32[] divide(p, t) ";
  const std::string end = " y = (s32[], pred[]) tuple(n, c)";
  Finding finding = {
      .graph = Parse(start + "c = pred[] compare(q, x), direction=EQ" + end)};
  finding.verdict = Judge(
      finding.graph,
      {.stages = {{.graph =
                       Parse(start + "c = pred[] constant(false)" + end)}}},
      {ParseInputs(finding.graph, "[7]")});
  EXPECT_EQ(finding.verdict.skipped.text(),
            Skip(SkipReason::kMostlyUndecided).text());
  EXPECT_THAT(CheckText({finding}), HasSubstr("c was not judged: rounding"));
}

TEST(Oracle, AnUnchangedGraphWithNoValueIsNotJudged) {
  const Graph graph = Parse(
      "x = s32[] parameter(0) z = s32[] constant(0) y = s32[] divide(x, z)");
  EXPECT_EQ(Judge(graph, {}, {ParseInputs(graph, "[1]")}).skipped.text(),
            Skip(SkipReason::kAllUnspecified).text());
}

TEST(Oracle, AnUnspecifiedValueExcusesNoCrashOfTheOptimizer) {
  Graph graph = Parse(
      "x = s32[] parameter(0) z = s32[] constant(0) y = s32[] divide(x, z)");
  Op stopping = *graph[graph.root].op;
  stopping.may_stop = true;
  graph[graph.root].op = &stopping;
  const auto kind_after = [&](const Failure& failure) {
    return Judge(graph, {.failure = failure}, {ParseInputs(graph, "[1]")}).kind;
  };
  EXPECT_EQ(kind_after({Kind::kCrash, {"optimize"}}), Kind::kCrash);
  EXPECT_EQ(kind_after({Kind::kHang, {"optimize"}}), Kind::kHang);
  EXPECT_EQ(kind_after({Kind::kCrash, {std::string(kExecutionStage)}}),
            Kind::kNone);
}

}  // namespace
}  // namespace misfold
