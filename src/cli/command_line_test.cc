#include "findings/store.h"
#include "testing/testing.h"

namespace misfold {
namespace {

TEST(CommandLine, CheckGivesTheKindAndBothValues) {
  const Scratch scratch;
  const std::string graph = scratch.Write("crop.hlo", Module(kCropIntoWindow));
  scratch.Write("crop.json", R"({"inputs": [[[669, -763]]], "unknown": 1})");
  EXPECT_EQ(Misfold({"check", graph, "--target=sample"}).status, 0);
  const CommandResult text =
      Misfold({"check", graph, "--set", "faults=crop-window"});
  EXPECT_EQ(text.status, 1);
  EXPECT_THAT(text.out, HasSubstr("y[0,0]  expected -763, got -94"));
  EXPECT_THAT(text.out, HasSubstr("planted"));
  const std::string json =
      Misfold({"check", graph, "--set", "faults=crop-window", "--json"}).out;
  EXPECT_EQ(JsonFile::Parse("out", json).value().root().Find("kind")->text,
            "wrong-value");
  EXPECT_THAT(json, HasSubstr(R"("actual": [[[-94]]])"));
  EXPECT_THAT(Misfold({"eval", graph, "--json"}).out,
              testing::StartsWith(R"({"outputs": [[[-763]]])"));
}

TEST(CommandLine, BadFilesGetTheirPlaceAndStatus2) {
  const Scratch scratch;
  const std::string graph =
      scratch.Write("a.hlo", "ENTRY main {\n x = s8[2] parameter(0)\n}");
  const auto error = [&](const std::string& inputs) {
    const CommandResult result =
        Misfold({"eval", graph, "--inputs", scratch.Write("in.json", inputs)});
    EXPECT_EQ(result.status, 2) << inputs;
    EXPECT_EQ(result.out, "");
    return result.err;
  };
  EXPECT_THAT(error("[\n[1, 2,]]"), HasSubstr("in.json:2:7: "));
  EXPECT_THAT(error("[[1, 2, 3]]"), HasSubstr("in.json:1:2: "));
  EXPECT_THAT(error("[[NaN, 1]]"), HasSubstr("nan is not a whole number"));
  EXPECT_THAT(error("[[1, 300]]"), HasSubstr("in.json:1:6: "));
  EXPECT_THAT(error("[[1, 0.5]]"), HasSubstr("in.json:1:6: "));
  EXPECT_THAT(error(std::string(100'000, '[')), HasSubstr("limit"));
  const CommandResult result = Misfold(
      {"check",
       scratch.Write("b.hlo", "ENTRY main {\n x = s8[2] parameter(0\n}")});
  EXPECT_EQ(result.status, 2);
  EXPECT_THAT(result.err, HasSubstr("b.hlo:3:1: expected ')'"));
}

TEST(CommandLine, BadUsageHasStatus2) {
  for (const char* flag : {"--time=soon", "--ops=nope", "--dtypes=c64",
                           "--shard=5/2", "--set=faults=nope", "--set=nope=1",
                           "--target=nope", "--jobs=0", "--nope"}) {
    const Scratch scratch;
    const CommandResult result =
        Misfold({"fuzz", "--out", scratch / "out", flag});
    EXPECT_EQ(result.status, 2) << flag;
    EXPECT_NE(result.err, "") << flag;
  }
}

TEST(CommandLine, AMissingTargetGetsItsSetupLine) {
  const CommandResult result = Misfold({"fuzz", "--target", "xla@0.1"});
  EXPECT_EQ(result.status, 3);
  EXPECT_THAT(result.err, HasSubstr("misfold setup xla@0.1"));
}

TEST(CommandLine, DiffNeedsNoTarget) {
  const Scratch scratch;
  const auto diff = [&](const std::string& before, const std::string& after) {
    const std::string start =
        "a = f32[2] parameter(0) b = f32[2] parameter(1) ";
    return Misfold({"diff", scratch.Write("a.hlo", Module(start + before)),
                    scratch.Write("b.hlo", Module(start + after))})
        .status;
  };
  EXPECT_EQ(diff("y = f32[2] add(a, b)", "y = f32[2] add(b, a)"), 0);
  EXPECT_EQ(diff("y = f32[2] subtract(a, b)", "y = f32[2] subtract(b, a)"), 1);
  EXPECT_EQ(diff("y = f32[2] add(a, b)", "c = f32[] parameter(2)"), 2);
  const std::string undecided =
      "q = f32[2] divide(a, a) r = f32[2] divide(b, b) y = pred[2] compare(q, "
      "r), direction=EQ";
  EXPECT_EQ(
      Misfold(
          {"diff",
           scratch.Write(
               "a.hlo",
               Module(
                   "a = f32[2] constant({3, 3}) b = f32[2] constant({7, 7}) " +
                   undecided)),
           scratch / "a.hlo"})
          .status,
      4);
}

TEST(CommandLine, TellsTheStoryOfABaseline) {
  const Scratch scratch;
  const std::string baseline = scratch / "baseline";
  ASSERT_EQ(MakeFolder(baseline), absl::OkStatus());
  const auto run = [&](const std::string& seed, const std::string& faults) {
    return Misfold({"fuzz", "--runs=500", "--seed", seed, "--set",
                    "faults=" + faults, "--out", scratch / seed, "--baseline",
                    baseline});
  };
  EXPECT_EQ(run("1", "direction-kernel").status, 1);
  EXPECT_THAT(ReadFile(scratch / "1/junit.xml").value(),
              HasSubstr("failures=\"1\""));
  EXPECT_EQ(Misfold({"accept", scratch / "1", "--baseline", baseline, "--note",
                     "see bug 12"})
                .status,
            0);
  const Finding accepted = ReadFindings(baseline).value().at(0).finding;
  EXPECT_EQ(accepted.note, "see bug 12");
  EXPECT_EQ(run("2", "direction-kernel").status, 0);
  EXPECT_EQ(run("3", "direction-kernel,direction-import").status, 1);
  EXPECT_EQ(
      ReadFindings(scratch / "3").value().at(0).finding.options.at("faults"),
      "direction-import");
  const CommandResult mended = run("4", "");
  EXPECT_EQ(mended.status, 0);
  EXPECT_THAT(mended.err, HasSubstr(accepted.id + " is fixed"));
  EXPECT_THAT(Misfold({"replay", baseline}).out, HasSubstr("still failing"));
  EXPECT_THAT(Misfold({"replay", baseline, "--set", "faults="}).out,
              HasSubstr("fixed"));
}

TEST(CommandLine, AFindingOfAnotherToolIsNotCalledFixed) {
  const Scratch scratch;
  const CommandResult result =
      Misfold({"fuzz", "--runs=100", "--out", scratch / "out", "--baseline",
               SourceRoot() / "reproducers/pad_reduce-window_26025d4d"});
  EXPECT_EQ(result.status, 0) << result.err;
  EXPECT_THAT(result.err, Not(HasSubstr("is fixed")));
}

TEST(CommandLine, ShardsMergeToOneFindingForEachDefect) {
  const Scratch scratch;
  int64_t hits = 0;
  for (const std::string shard : {"0", "1"}) {
    Misfold({"fuzz", "--runs=300", "--seed=1", "--set=faults=direction-kernel",
             "--shard", shard + "/2", "--out", scratch / shard});
    hits += ReadFindings(scratch / shard).value().at(0).finding.hits;
  }
  EXPECT_EQ(
      Misfold({"merge", scratch / "0", scratch / "1", "--out", scratch / "all"})
          .status,
      1);
  const std::vector<StoredFinding> merged =
      ReadFindings(scratch / "all").value();
  ASSERT_EQ(merged.size(), 1);
  EXPECT_EQ(merged[0].finding.hits, hits);
  EXPECT_THAT(ReadFile(scratch / "all/summary.json").value(),
              HasSubstr("\"graphs\": 600"));
}

}  // namespace
}  // namespace misfold
