#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "dialects/aten/dialect.h"
#include "dialects/aten/reader.h"
#include "dialects/aten/writer.h"
#include "gen/generator.h"
#include "gen/near_misses.h"
#include "inputs/inputs.h"
#include "interp/interpreter.h"
#include "ir/verifier.h"
#include "oracle/enclose.h"
#include "search/motifs.h"
#include "testing/testing.h"
#include "value/text.h"

namespace misfold {
namespace {

absl::StatusOr<Graph> AtenProgram(const std::string& text,
                                  const Graph* original = nullptr) {
  return aten::ReadProgram(Source("case.py", text), original);
}

// The types and values of the results, or the error. "; " ends a line.
std::string RunAten(const std::string& parameters, const std::string& body,
                    const std::string& inputs = "[]") {
  const absl::StatusOr<Graph> graph = AtenProgram(absl::StrCat(
      "def f(", parameters, "):\n", absl::StrReplaceAll(body, {{"; ", "\n"}})));
  if (!graph.ok()) return std::string(graph.status().message());
  return absl::StrJoin(Evaluate(*graph, ParseInputs(*graph, inputs)).value(),
                       " ", [](std::string* out, const Tensor& tensor) {
                         absl::StrAppend(out, TypeName(tensor.type()), " ",
                                         TensorText(tensor, {}));
                       });
}

TEST(Aten, AnOpOn16BitFloatsMayBeTakenApartInThatType) {
  const auto program = [](const std::string& result) {
    return AtenProgram(
               "def f(x: \"bf16[1]\", w: \"bf16[1]\", b: \"bf16[1]\"):\n"
               "    return " +
               result)
        .value();
  };
  const Graph fused = program("torch.addcmul(b, x, w)");
  EXPECT_EQ(Enclose(fused, {.stages = {{.graph = program("b + x * w")}}},
                    {ParseInputs(fused, "[[0.83203125], [-170], [141]]")})
                .kind,
            Kind::kNone);
}

TEST(Aten, AnInfiniteBoundExcusesNoDifference) {
  const auto clamped = [](const std::string& low) {
    return AtenProgram("def f(x: \"f16[2]\"):\n    return x.clamp(" + low +
                       ", torch.inf)")
        .value();
  };
  const Graph graph = clamped("2.5");
  EXPECT_EQ(Enclose(graph, {.stages = {{.graph = clamped("3.5")}}},
                    {ParseInputs(graph, "[[1, 4]]")})
                .kind,
            Kind::kWrongValue);
}

TEST(Aten, AnOddExponentMayOrMayNotBeRoundedToF32) {
  const auto kind = [](const std::string& exponent, const std::string& result) {
    const std::string head = "def f(x: \"f32[3]\"):\n    return ";
    const Graph graph = AtenProgram(head + "x ** " + exponent).value();
    return Enclose(graph,
                   {.stages = {{.graph = AtenProgram(head + result).value()}}},
                   {ParseInputs(graph, "[[-1, 1, 0]]")})
        .kind;
  };
  EXPECT_EQ(kind("16777217", "x.clone()"), Kind::kNone);
  EXPECT_EQ(kind("16777217", "x.abs()"), Kind::kNone);
  EXPECT_EQ(kind("16777215", "x.abs()"), Kind::kWrongValue);
}

TEST(Aten, NumbersAndTensorsOfRankZeroPromoteOnlyAcrossCategories) {
  const auto run = [](const std::string& expression) {
    return RunAten(R"(x: "u8[2]", n: "s64[]", r: "f64[]", v: "s8[2]")",
                   "return " + expression, "[[200, 1], 100, 0.5, [-1, 1]]");
  };
  EXPECT_EQ(run("x + 100"), "u8 [44, 101]");
  EXPECT_EQ(run("x + n"), "u8 [44, 101]");
  EXPECT_EQ(run("x + 0.5"), "f32 [200.5, 1.5]");
  EXPECT_EQ(run("x + r"), "f64 [200.5, 1.5]");
  EXPECT_EQ(run("x + v"), "s16 [199, 2]");
  EXPECT_EQ(run("x.sum()"), "s64 201");
}

TEST(Aten, KeywordsAndDims) {
  const auto run = [](const std::string& expression) {
    return RunAten(R"(x: "s32[2,2]")", "return " + expression,
                   "[[[1, -2], [3, 0]]]");
  };
  EXPECT_EQ(run("torch.sub(x, x, alpha=3)"), "s32 [[-2, 4], [-6, 0]]");
  EXPECT_EQ(run("x.amax([-1], keepdim=True)"), "s32 [[1], [3]]");
  EXPECT_EQ(run("x.amax([])"), "s32 3");
  EXPECT_EQ(run("x.any([])"), "pred [[true, true], [true, false]]");
  EXPECT_EQ(run("torch.max(x, 0)"), "s32 [3, 0] s64 [1, 1]");
  EXPECT_EQ(run("x // 2"), "s32 [[0, -1], [1, 0]]");
}

TEST(Aten, AWriteShowsInEveryViewAndInTheInput) {
  EXPECT_EQ(RunAten(R"(x: "s32[2,2]")",
                    "row = x[0]; old = row.clone(); x.t()[1].mul_(10); "
                    "return row, old",
                    "[[[1, 2], [3, 4]]]"),
            "s32 [1, 20] s32 [1, 2] s32 [[1, 20], [3, 40]]");
}

TEST(Aten, ACopyBetweenOverlappingPartsIsNotACopyOfTheOldValues) {
  const auto shift = [](const std::string& source) {
    return AtenProgram("def f(x: \"s32[4]\"):\n x[1:4] = " + source).value();
  };
  const Graph safe = shift("x[0:3].clone()");
  const auto kind_on = [&](const std::string& inputs) {
    return Enclose(safe, {.stages = {{.graph = shift("x[0:3]")}}},
                   {ParseInputs(safe, inputs)})
        .kind;
  };
  EXPECT_EQ(kind_on("[[1, 2, 3, 4]]"), Kind::kWrongValue);
  EXPECT_EQ(kind_on("[[1, 1, 1, 4]]"), Kind::kNone);
  // The first element is handed on to the last.
  const Graph unsafe = shift("x[0:3]");
  EXPECT_TRUE(Evaluate(unsafe, ParseInputs(unsafe, "[[1, 2, 2, 4]]"))
                  .value()[0]
                  .At(3)
                  .open());
}

TEST(Aten, TheFlashKernelDoesNotBroadcastItsBatch) {
  EXPECT_THAT(RunAten(R"(q: "f32[1,1,1,2]", k: "f32[2,1,1,2]")",
                      "return "
                      "torch.ops.aten._scaled_dot_product_flash_attention_for_"
                      "cpu(q, k, k)"),
              HasSubstr("does not broadcast"));
}

TEST(Aten, AKernelMayRoundItsSteps) {
  const auto allows = [](const std::string& parameters, const std::string& call,
                         const std::string& inputs, double value) {
    const Graph graph =
        AtenProgram(absl::StrCat("def f(", parameters, "):\n  return ", call))
            .value();
    const Element y =
        Evaluate(graph, ParseInputs(graph, inputs)).value()[0].At(0);
    return y.lo <= value && value <= y.hi;
  };
  const std::string x = "x: \"bf16[]\"";
  EXPECT_TRUE(allows(x, "x ** -2", "[-59]", 150 * 0x1p-19));
  EXPECT_FALSE(allows(x, "x ** -2", "[-59]", 147 * 0x1p-19));
  const std::string pair = R"(x: "f16[]", w: "f16[]")";
  EXPECT_TRUE(allows(pair, "x // w", "[18432, 23]", 800));
  EXPECT_FALSE(allows(pair, "x // w", "[18432, 23]", 798));
  const auto attention_allows = [&](double value) {
    return allows(
        R"(q: "f16[1,1,1]", k: "f16[1,2,1]", v: "f16[1,2,1]")",
        "torch.nn.functional.scaled_dot_product_attention(q, k, v, scale=1.0)",
        "[[[[1]]], [[[-1], [1]]], [[[-9], [1]]]]", value);
  };
  EXPECT_TRUE(attention_allows(-0.1923828125));
  EXPECT_FALSE(attention_allows(-0.2));
  const auto scaled_attention_allows = [&](double value) {
    return allows(
        R"(q: "f32[1,2]", k: "f32[2,2]", v: "f32[2,1]")",
        "torch.nn.functional.scaled_dot_product_attention(q, k, v, scale=0.5)",
        "[[[27, -2]], [[9, -8], [4, -6]], [[0], [1]]]", value);
  };
  EXPECT_TRUE(scaled_attention_allows(6.5545085e-31));
  EXPECT_FALSE(scaled_attention_allows(6.56e-31));
}

TEST(Aten, ARunningMeanMayRoundWhereASumIsExact) {
  const Graph graph =
      AtenProgram("def f(x: \"f32[4]\"):\n return torch.var_mean(x)[1]")
          .value();
  const Element mean =
      Evaluate(graph, ParseInputs(graph, "[[18, -4, -12, -2]]"))
          .value()[0]
          .At(0);
  EXPECT_EQ(mean.real(), 0);
  EXPECT_GT(mean.hi, 0x1p-52);
  EXPECT_LT(mean.hi, 2e-5);
}

TEST(Aten, ErrorsNameThePlaceAndTheCause) {
  const auto error = [](const std::string& body) {
    return RunAten(R"(x: "f32[2]")", body);
  };
  EXPECT_THAT(error("return y"),
              testing::AllOf(HasSubstr("case.py:2"), HasSubstr("'y' is not")));
  EXPECT_THAT(error("return torch.fft(x)"), HasSubstr("has no op fft"));
  EXPECT_THAT(error("return x.view(3)"), HasSubstr("view"));
  EXPECT_THAT(error("return 1"), HasSubstr("must return tensors"));
  EXPECT_THAT(error("return " + std::string(5000, '(')), HasSubstr("nested"));
}

TEST(Aten, AProgramIsRunOnlyByCheckAndReduce) {
  const Scratch scratch;
  const std::string program =
      scratch.Write("case.py", "import sys\nf = abs\nINPUTS = []\n");
  const CommandResult result = Misfold({"eval", program});
  EXPECT_EQ(result.status, 2);
  EXPECT_THAT(result.err, HasSubstr("reading this program would run it"));
}

void ExpectSameAfterWriting(const Graph& graph, Random& random) {
  const std::string text = aten::WriteProgram(graph).value();
  const absl::StatusOr<Graph> read = AtenProgram(text, &graph);
  ASSERT_EQ(read.status(), absl::OkStatus()) << text;
  EXPECT_EQ(Enclose(graph, {.stages = {{.graph = *read}}},
                    MakeInputSets(graph, 1, random))
                .kind,
            Kind::kNone)
      << text;
}

TEST(Aten, GeneratedProgramsKeepTheirValuesWhenWrittenAndRead) {
  Generator generator(
      {.types = AtenDialect().search.types, .dialect = &AtenDialect()});
  Random random(1);
  for (int i = 0; i < 300; ++i)
    ExpectSameAfterWriting(generator.Generate(random), random);
}

TEST(Aten, SoDoMotifsAndTheirNearMisses) {
  Random random(1);
  int near_misses = 0;
  for (const absl::StatusOr<Graph>& motif : BuiltInMotifs(AtenDialect())) {
    ASSERT_EQ(motif.status(), absl::OkStatus());
    ExpectSameAfterWriting(*motif, random);
    const std::vector<Change> changes = SingleChanges(*motif);
    for (int i = 0; i < 3; ++i) {
      const std::optional<Graph> near = Changed(*motif, random.Pick(changes));
      if (!near) continue;
      ++near_misses;
      ExpectSameAfterWriting(*near, random);
    }
  }
  EXPECT_GT(near_misses, 100);
}

TEST(Aten, ANearMissKeepsADimThatItsOpRequires) {
  const Graph graph = AtenProgram(
                          "def f(x: \"f32[2]\"):\n"
                          "  low, high = torch.aminmax(x)\n"
                          "  return low\n")
                          .value();
  int siblings = 0;
  for (const Change& change : SingleChanges(graph)) {
    if (!absl::StartsWith(change.text, "aten.min_dim stands")) continue;
    ++siblings;
    EXPECT_FALSE(Changed(graph, change).has_value());
  }
  EXPECT_EQ(siblings, 1);
}

}  // namespace
}  // namespace misfold
