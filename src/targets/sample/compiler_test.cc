#include "absl/strings/str_join.h"
#include "check/check.h"
#include "dialects/hlo/printer.h"
#include "testing/testing.h"
#include "value/text.h"

namespace misfold {
namespace {

struct Rewrite {
  const char* name;
  const char* graph;
  const char* inputs;
  // The instruction of the result after each graph stage.
  const char* imported;
  const char* lowered;
  const char* outputs;
};

constexpr Rewrite kRewrites[] = {
    {"XMinusC",
     "x = s32[3] parameter(0) c = s32[] constant(4) y = s32[3] binary-op(x, "
     "c), kind=subtract",
     "[[-3,2,7]]", "s32[3] scalar-op(x), kind=subtract, scalar=4", "",
     "[-7, -2, 3]"},
    {"CMinusX",
     "x = s32[3] parameter(0) c = s32[1] constant({4}) y = s32[3] binary-op(c, "
     "x), kind=subtract",
     "[[-3,2,7]]", "s32[3] scalar-op(x), kind=subtract, scalar=4, reverse=true",
     "", "[7, 2, -3]"},
    {"CoreSubtract",
     "x = s32[3] parameter(0) c = s32[] constant(4) b = s32[3] broadcast(c), "
     "dimensions={} y = s32[3] subtract(b, x)",
     "[[-3,2,7]]", "s32[3] scalar-op(x), kind=subtract, scalar=4, reverse=true",
     "", "[7, 2, -3]"},
    {"AFlagIsResolvedOnce",
     "x = s32[3] parameter(0) y = s32[3] scalar-op(x), kind=subtract, "
     "scalar=4, reverse=true",
     "[[-3,2,7]]", "", "", "[7, 2, -3]"},
    {"XMinusZeroVanishes",
     "x = s32[2] parameter(0) c = s32[] constant(0) y = s32[2] binary-op(x, "
     "c), kind=subtract",
     "[[-3,2]]", "s32[2] scalar-op(x), kind=subtract, scalar=0",
     "s32[2] parameter(0)", "[-3, 2]"},
    {"ZeroMinusXStays",
     "x = s32[2] parameter(0) c = s32[] constant(0) y = s32[2] binary-op(c, "
     "x), kind=subtract",
     "[[-3,2]]", "s32[2] scalar-op(x), kind=subtract, scalar=0, reverse=true",
     "", "[3, -2]"},
    {"XMinusZeroKeepsItsActivation",
     "x = s32[2] parameter(0) y = s32[2] scalar-op(x), kind=subtract, "
     "scalar=0, activation=relu",
     "[[-3,2]]", "", "", "[0, 2]"},
    {"XMinusZeroKeepsItsOutputScale",
     "x = s8[2] parameter(0) y = s8[2] scalar-op(x), kind=subtract, scalar=0, "
     "quantized=true, output_scale=0.5",
     "[[-3,100]]", "",
     "s8[2] scalar-op(x), kind=subtract, scalar=0, immediate=true, "
     "quantized=true, output_scale=0.5",
     "[-6, 127]"},
    {"XOverC",
     "x = f32[2] parameter(0) c = f32[] constant(2) y = f32[2] binary-op(x, "
     "c), kind=divide",
     "[[1,4]]", "f32[2] scalar-op(x), kind=multiply, scalar=0.5", "",
     "[0.5, 2]"},
    {"COverX",
     "x = f32[2] parameter(0) c = f32[] constant(2) y = f32[2] binary-op(c, "
     "x), kind=divide",
     "[[1,4]]", "f32[2] scalar-op(x), kind=divide, scalar=2, reverse=true", "",
     "[2, 0.5]"},
    {"AdditionLosesItsFlag",
     "x = s32[1] parameter(0) y = s32[1] scalar-op(x), kind=add, scalar=4, "
     "reverse=true",
     "[[1]]", "", "s32[1] scalar-op(x), kind=add, scalar=4", "[5]"},
    {"TwoConstantsFold",
     "a = s32[] constant(4) b = s32[1] constant({1}) y = s32[1] binary-op(a, "
     "b), kind=subtract",
     "[]", "s32[1] constant({3})", "", "[3]"},
    {"ARuntimeInputIsNoConstant",
     "x = s32[2] parameter(0) c = s32[1] parameter(1) y = s32[2] binary-op(x, "
     "c), kind=subtract",
     "[[1,2], [4]]", "", "", "[-3, -2]"},
    {"ASingleElementGoesSecond",
     "c = s8[1] parameter(0) x = s8[2] parameter(1) y = s8[2] binary-op(c, x), "
     "kind=add, quantized=true, lhs_scale=2",
     "[[4], [1,2]]", "",
     "s8[2] binary-op(x, c), kind=add, quantized=true, rhs_scale=2", "[9, 10]"},
    {"RankSurvives",
     "x = s32[] parameter(0) c = s32[1,1] constant({{4}}) y = s32[1,1] "
     "binary-op(x, c), kind=subtract",
     "[7]", "s32[1,1] scalar-op(x), kind=subtract, scalar=4", "", "[[3]]"},
    {"AScalarBecomesSteps",
     "x = s8[1] parameter(0) y = s8[1] scalar-op(x), kind=subtract, scalar=4, "
     "quantized=true, scalar_scale=0.5",
     "[[7]]", "",
     "s8[1] scalar-op(x), kind=subtract, scalar=8, immediate=true, "
     "quantized=true, scalar_scale=0.5",
     "[3]"},
    {"APositivePadFoldsIntoAWindow",
     "x = s32[2] parameter(0) z = s32[] constant(0) p = s32[3] pad(x, z), "
     "padding=1_0 y = s32[2] reduce-window(p, z), window={size=2}, "
     "to_apply=add",
     "[[1,2]]", "",
     "s32[2] reduce-window(x, z), window={size=2 pad=1_0}, to_apply=add",
     "[1, 3]"},
    {"APositivePadFoldsIntoAConvolution",
     "x = s32[1,1,1] parameter(0) z = s32[] constant(0) p = s32[1,1,2] pad(x, "
     "z), padding=0_0x0_0x0_1 y = s32[1,1,2] convolution(p, x), "
     "window={size=1}, dim_labels=bf0_oi0->bf0",
     "[[[[3]]]]", "",
     "s32[1,1,2] convolution(x, x), window={size=1 pad=0_1}, "
     "dim_labels=bf0_oi0->bf0",
     "[[[9, 0]]]"},
    {"ACropDoesNotFold", kCropIntoWindow, "[[[669,-763]]]", "", "", "[[-763]]"},
    {"ACropBecomesASlice",
     "x = s32[3] parameter(0) z = s32[] constant(0) y = s32[2] pad(x, z), "
     "padding=-1_0",
     "[[1,2,3]]", "", "s32[2] slice(x), slice={[1:3]}", "[2, 3]"},
    {"NoOpsGo", "x = s32[1] parameter(0) y = s32[1] reshape(x)", "[[1]]", "",
     "s32[1] parameter(0)", "[1]"},
};

class SampleRewrite : public testing::TestWithParam<Rewrite> {
 protected:
  Graph graph_ = Parse(GetParam().graph);
  Outcome outcome_ = Check(*Open("sample"), graph_, {},
                           {ParseInputs(graph_, GetParam().inputs)})
                         .value();
};

// An empty expectation is the same as the one before.
TEST_P(SampleRewrite, HasItsStructureAfterEachStage) {
  const auto root_text = [&](Graph graph) {
    for (NodeId id = 0; id < graph.size(); ++id)
      graph[id].name = id == graph.root ? "y" : graph[id].name;
    return InstructionTexts(graph)[graph.root];
  };
  std::string expected = root_text(graph_);
  std::string actual = expected;
  for (const auto& [name, text] : {std::pair("import", GetParam().imported),
                                   {"lower", GetParam().lowered}}) {
    for (const Stage& stage : outcome_.answer.stages) {
      if (stage.place.stage == name && stage.graph)
        actual = root_text(*stage.graph);
    }
    if (*text != '\0') expected = text;
    EXPECT_EQ(actual, expected) << "after " << name;
  }
}

TEST_P(SampleRewrite, KeepsItsValues) {
  EXPECT_EQ(outcome_.verdict.kind, Kind::kNone);
  EXPECT_EQ(outcome_.verdict.skipped.text(), "");
  EXPECT_EQ(TensorText(outcome_.verdict.expected[0]), GetParam().outputs);
  EXPECT_EQ(TensorText(outcome_.verdict.actual[0]), GetParam().outputs);
}

INSTANTIATE_TEST_SUITE_P(Sample, SampleRewrite, testing::ValuesIn(kRewrites),
                         [](const auto& test) { return test.param.name; });

}  // namespace
}  // namespace misfold
