// Tests against the real optimizers.

#include "campaign/summary.h"
#include "check/check.h"
#include "dialects/hlo/printer.h"
#include "findings/store.h"
#include "gen/generator.h"
#include "testing/testing.h"
#include "triage/replay.h"
#include "value/text.h"

namespace misfold {
namespace {

class Reproducers : public testing::TestWithParam<const char*> {};

TEST_P(Reproducers, StillShowWhatTheyRecord) {
  MISFOLD_REQUIRE_TARGET(GetParam());
  const std::unique_ptr<Target> target = Open(GetParam());
  int replayed = 0;
  const std::vector<StoredFinding> findings =
      ReadFindings(SourceRoot() / "reproducers").value();
  for (const auto& [path, finding] : findings) {
    if (finding.target != GetParam()) continue;
    const Verdict verdict =
        Replay(*target, finding, {}, /*strict=*/false).value().verdict;
    EXPECT_TRUE(Symptom::Of(verdict) == finding.symptom())
        << finding.id << ": " << verdict.message << verdict.skipped.text();
    // As text, since a stored NaN has no sign.
    for (size_t i = 0; i < verdict.actual.size(); ++i)
      EXPECT_EQ(TensorText(verdict.actual[i]),
                TensorText(finding.verdict.actual.at(i)))
          << finding.id;
    ++replayed;
  }
  EXPECT_GT(replayed, 0);
}

INSTANTIATE_TEST_SUITE_P(RealTargets, Reproducers,
                         testing::Values("xla@2.19.1", "jax@0.10.2",
                                         "onnxruntime@1.26.0",
                                         "onnxoptimizer@0.4.2",
                                         "onnxscript@0.7.2", "onnxsim@0.8.1",
                                         "onnxslim@0.1.98"));

TEST(RealTargets, AnOnnxFindingIsNotFixedByATargetThatReadsHlo) {
  const CommandResult result =
      Misfold({"replay", SourceRoot() / "reproducers/MaxPool_Pad_a0f5a691",
               "--target=sample"});
  EXPECT_EQ(result.status, 4) << result.err;
  EXPECT_THAT(result.out, HasSubstr("not judged (an ONNX model)"));
}

TEST(RealTargets, NoGraphOfTheCorpusFails) {
  MISFOLD_REQUIRE_TARGET("xla@2.19.1");
  for (const char* folder : {"corpus/models", "corpus/rules"}) {
    const CommandResult result =
        Misfold({"replay", SourceRoot() / folder, "--target=xla@2.19.1"});
    EXPECT_EQ(result.status, 0) << result.out << result.err;
    EXPECT_THAT(result.out, Not(HasSubstr("not judged")));
  }
}

TEST(RealTargets, FindsTheCropBugInXlaAmongPadsAndWindows) {
  MISFOLD_REQUIRE_TARGET("xla@2.19.1");
  const Scratch scratch;
  const auto search = [&](const std::string& out, const std::string& flag) {
    const CommandResult result =
        Misfold({"fuzz", "--target=xla@2.19.1", "--set=passes=algsimp",
                 "--ops=pad,reduce-window", "--runs=3000", "--seed=2",
                 "--jobs=1", "--out", scratch / out, flag});
    EXPECT_EQ(result.status, 1);
    EXPECT_THAT(
        result.out,
        HasSubstr(
            "wrong-value  xla@2.19.1  pass algsimp  pad -> reduce-window"));
    EXPECT_THAT(result.out, HasSubstr("pad: negative"));
    return ReadSummary(scratch / out).value();
  };
  const Summary unaided = search("unaided", "--rediscover");
  const Summary aided = search("aided", "--motifs=all");
  for (const auto& [id, hits] : unaided.findings)
    EXPECT_TRUE(aided.findings.contains(id)) << id;
  EXPECT_LT(aided.reducing_runs, unaided.reducing_runs);
}

TEST(RealTargets, XlasEvaluatorAgreesWithTheInterpreter) {
  MISFOLD_REQUIRE_TARGET("xla@2.19.1");
  const Scratch scratch;
  const std::string ops =
      "--ops=pad,slice,reduce,reduce-window,dot,sort,scatter,concatenate,"
      "transpose,divide,convert,compare,select,tanh";
  const CommandResult result = Misfold(
      {"fuzz", "--target=xla@2.19.1", "--set=passes=", "--set=evaluate=true",
       "--runs=1500", "--seed=1", ops, "--out", scratch / "out"});
  EXPECT_EQ(result.status, 0) << result.out;
  EXPECT_THAT(result.out, Not(HasSubstr("rejects")));
}

// Only a request with a trace goes through XLA's own parser.
TEST(RealTargets, TheWorkersQuickReaderAgreesWithXlasParser) {
  MISFOLD_REQUIRE_TARGET("xla@2.19.1");
  const std::unique_ptr<Target> target = Open("xla@2.19.1");
  Generator generator({});
  Random random(1);
  int rewritten = 0;
  for (int i = 0; i < 1500; ++i) {
    generator.ShuffleWeights(random);
    const Graph graph =
        GraphFor(target->info(), generator.Generate(random)).value();
    const std::vector<Answer> answers =
        target->Run({{.graph = &graph}, {.graph = &graph, .trace = true}})
            .value();
    ASSERT_EQ(answers[0].failure.kind, answers[1].failure.kind)
        << PrintHlo(graph);
    if (answers[0].failure.kind != Kind::kNone) continue;
    const auto result = [](const Answer& answer) {
      return LastGraph(answer) != nullptr ? Fingerprint(*LastGraph(answer)) : 0;
    };
    ASSERT_EQ(result(answers[0]), result(answers[1])) << PrintHlo(graph);
    rewritten += result(answers[0]) != 0 ? 1 : 0;
  }
  EXPECT_GT(rewritten, 500);
}

TEST(RealTargets, FindsAPadFusedIntoMaxPool) {
  for (const std::string target :
       {"onnxruntime@1.26.0", "onnxoptimizer@0.4.2"}) {
    MISFOLD_REQUIRE_TARGET(target);
    const Scratch scratch;
    const CommandResult result = Misfold(
        {"fuzz", "--target", target, "--ops=Pad,MaxPool", "--dtypes=f32",
         "--runs=1500", "--seed=1", "--rediscover", "--out", scratch / "out"});
    EXPECT_THAT(result.out,
                testing::ContainsRegex(
                    "wrong-value .*pass (Pad_Fusion|fuse_pad_into_pool)  Pad "
                    "-> MaxPool"));
  }
}

TEST(RealTargets, JaxChecksStableHlo) {
  MISFOLD_REQUIRE_TARGET("jax@0.10.2");
  const Scratch scratch;
  const std::string module = scratch.Write(
      "f.mlir",
      R"(module @jit_f attributes {mhlo.num_partitions = 1 : i32, mhlo.num_replicas = 1 : i32} {
  func.func public @main(%arg0: tensor<7xi32>, %arg1: tensor<1xi32>, %arg2: tensor<i32>, %arg3: tensor<i32>) -> (tensor<7xi32> {jax.result_info = "result"}) {
    %0 = stablehlo.dynamic_slice %arg0, %arg2, sizes = [3] : (tensor<7xi32>, tensor<i32>) -> tensor<3xi32>
    %1 = stablehlo.dynamic_update_slice %0, %arg1, %arg3 : (tensor<3xi32>, tensor<1xi32>, tensor<i32>) -> tensor<3xi32>
    %2 = stablehlo.dynamic_update_slice %arg0, %1, %arg2 : (tensor<7xi32>, tensor<3xi32>, tensor<i32>) -> tensor<7xi32>
    return %2 : tensor<7xi32>
  }
})");
  const CommandResult result =
      Misfold({"check", module, "--target=jax@0.10.2"});
  EXPECT_EQ(result.status, 1) << result.err;
  EXPECT_THAT(result.out, HasSubstr("stage optimize, pass algsimp"));
}

}  // namespace
}  // namespace misfold
