#include <cmath>
#include <string>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/substitute.h"
#include "cases/case_file.h"
#include "check/check.h"
#include "dialects/hlo/printer.h"
#include "dialects/hlo/reader.h"
#include "dialects/onnx/reader.h"
#include "dialects/onnx/writer.h"
#include "gen/generator.h"
#include "gen/mutator.h"
#include "inputs/inputs.h"
#include "interp/interpreter.h"
#include "oracle/enclose.h"
#include "testing/testing.h"
#include "value/text.h"

namespace misfold {
namespace {

std::string ModelText(const std::string& graph) {
  return "<ir_version: 8, opset_import: [\"\" : 19]>\nmain " + graph;
}

std::string EvalModel(const std::string& graph, const std::string& inputs) {
  const Scratch scratch;
  const CommandResult result =
      Misfold({"eval", scratch.Write("a.onnxtxt", ModelText(graph)), "--inputs",
               scratch.Write("in.json", inputs)});
  return result.out + result.err;
}

TEST(Onnx, PadsInEveryModeAndCrops) {
  const auto pad = [](const std::string& mode, const std::string& pads) {
    return EvalModel(
        absl::StrCat("(float[3] x) => (float[N] y) <int64[2] p = {", pads,
                     "}> { y = Pad<mode = \"", mode, "\">(x, p) }"),
        "[[1, 2, 3]]");
  };
  EXPECT_EQ(pad("constant", "-1, 2"), "y = f32[4] [2, 3, 0, 0]\n");
  EXPECT_EQ(pad("reflect", "2, 1"), "y = f32[6] [3, 2, 1, 2, 3, 2]\n");
  EXPECT_EQ(pad("edge", "2, 1"), "y = f32[6] [1, 1, 1, 2, 3, 3]\n");
  EXPECT_EQ(pad("wrap", "2, 1"), "y = f32[6] [2, 3, 1, 2, 3, 1]\n");
}

TEST(Onnx, PoolsCountPaddingOnlyWhenAsked) {
  const auto pool = [](const std::string& op, const std::string& attributes) {
    return EvalModel(absl::StrCat("(float[1,1,3] x) => (float[1,1,N] y) { y = ",
                                  op, "<kernel_shape = [2], strides = [2], ",
                                  attributes, ">(x) }"),
                     "[[[[-2, -4, -6]]]]");
  };
  EXPECT_EQ(pool("AveragePool", "pads = [1, 0]"),
            "y = f32[1,1,2] [[[-2, -5]]]\n");
  EXPECT_EQ(pool("AveragePool", "pads = [1, 0], count_include_pad = 1"),
            "y = f32[1,1,2] [[[-1, -5]]]\n");
  EXPECT_EQ(pool("AveragePool", "ceil_mode = 1, count_include_pad = 1"),
            "y = f32[1,1,2] [[[-3, -6]]]\n");
  EXPECT_EQ(pool("MaxPool", "auto_pad = \"SAME_LOWER\""),
            "y = f32[1,1,2] [[[-2, -4]]]\n");
}

TEST(Onnx, QuantizingRoundsToEvenAndSaturates) {
  EXPECT_EQ(EvalModel("(float[4] x) => (int8[4] y) <float s = {2.0}, int8 z = "
                      "{1}> { y = QuantizeLinear(x, s, z) }",
                      "[[1, 3, 900, -900]]"),
            "y = s8[4] [1, 3, 127, -128]\n");
}

// Each of these is what ONNX Runtime computes, and is legal.
TEST(Onnx, AllowsWhatKernelsMayDo) {
  const auto kind = [](const std::string& graph, const std::string& inputs,
                       const std::vector<double>& outputs) {
    const Scratch scratch;
    const CaseFile read = ReadCase(scratch.Write("a.onnxtxt", ModelText(graph)),
                                   {.inputs = scratch.Write("in.json", inputs)})
                              .value();
    const Answer answer = {
        .stages = {
            {.outputs = {{Tensor::Of(read.graph.result_shape(), outputs)}}}}};
    return Enclose(read.graph, answer, {*read.inputs}).kind;
  };
  const std::string hard_sigmoid =
      "(float16 x) => (float16 y) { y = HardSigmoid<alpha = 0.2, beta = "
      "1.0>(x) }";
  EXPECT_EQ(kind(hard_sigmoid, "[-4]", {0.19995117}), Kind::kNone);
  EXPECT_EQ(kind(hard_sigmoid, "[-4]", {0.25}), Kind::kWrongValue);
  EXPECT_EQ(
      kind("(double x) => (double y) { y = LeakyRelu(x) }", "[-1]", {-0.01}),
      Kind::kNone);
  EXPECT_EQ(kind("(float[7] x) => (float[3] y) <float[1] s = {0.5}> { y = "
                 "Resize<coordinate_transformation_mode = "
                 "\"half_pixel_symmetric\", nearest_mode = \"ceil\">(x, , s) }",
                 "[[1, 2, 3, 4, 5, 6, 7]]", {2, 4, 6}),
            Kind::kNone);
  EXPECT_EQ(kind("(float x) => (float y) { y = Clip(x) }", "[\"inf\"]",
                 {3.4028235e38}),
            Kind::kNone);
  EXPECT_EQ(kind("(float x, float s) => (float y) { y = PRelu(x, s) }",
                 "[0, \"nan\"]", {NAN}),
            Kind::kFloatSpecial);
  EXPECT_EQ(kind("(float[2,1] x) => (float[2,1] y) <float[2] s = {1.0, 1.0}> { "
                 "y = Resize<mode = \"linear\">(x, , s) }",
                 "[[[0], [\"nan\"]]]", {NAN, NAN}),
            Kind::kFloatSpecial);
}

TEST(Onnx, SymbolicSizesComeFromInputsOrDim) {
  const Scratch scratch;
  const std::string model = scratch.Write(
      "A.ONNXTXT",
      ModelText("(float[N,2] x) => (int64[2] y) { y = Shape(x) }"));
  EXPECT_THAT(Misfold({"eval", model}).err, HasSubstr("--dim N=N"));
  EXPECT_THAT(Misfold({"eval", model, "--dim", "N=5"}).out,
              HasSubstr("[5, 2]"));
  EXPECT_THAT(Misfold({"eval", model, "--inputs",
                       scratch.Write("in.json", "[[[1, 2]]]")})
                  .out,
              HasSubstr("[1, 2]"));
}

TEST(Onnx, BadModelsGetTheirPlaceAndCause) {
  EXPECT_THAT(
      EvalModel(
          "(float x) => (float y) <float[1] low = {0.0}> { y = Clip(x, low) }",
          "[1]"),
      HasSubstr("bounds must be scalars"));
  EXPECT_THAT(EvalModel("(float x) => (float y) { y = Det(x) }", "[1]"),
              HasSubstr("Det that gives y: misfold has no such op"));
  EXPECT_THAT(EvalModel("(float x) => (float y) {\n y = Neg(x }", "[1]"),
              HasSubstr("a.onnxtxt:3:"));
  EXPECT_THAT(EvalModel("(float x) => (float y) { y = Neg(z) }", "[1]"),
              HasSubstr("z is not defined"));
}

TEST(Onnx, GeneratedGraphsSurviveModelsAndText) {
  Generator generator(ConfigFor({.dialect = FindDialect("onnx")}));
  Random random(8);
  for (int i = 0; i < 600; ++i) {
    generator.ShuffleWeights(random);
    Graph graph = generator.Generate(random);
    if (i % 2 == 1) graph = Mutate(generator, graph, random).value_or(graph);
    const std::string text = PrintHlo(graph);
    ASSERT_EQ(PrintHlo(ParseHlo(text).value()), text);
    const absl::StatusOr<Graph> again = GraphOfRewrittenModel(
        OnnxModel::Parse(WriteOnnx(graph).value()).value(), {&graph});
    ASSERT_EQ(again.status(), absl::OkStatus()) << text;
    const Tensors inputs = MakeInputs(graph, InputStyle::kDistinct, random);
    ASSERT_EQ(Evaluate(*again, inputs).value()[0].ToBytes(),
              Evaluate(graph, inputs).value()[0].ToBytes())
        << text;
  }
}

// Magnitudes grow eightfold in each layer, while the values stay as they are.
TEST(Onnx, AnEnclosureFarWiderThanItsValueIsNoPass) {
  std::string layers;
  for (int i = 0; i < 30; ++i)
    layers +=
        absl::Substitute("m$0 = MatMul(t$0, w)\n t$1 = Relu(m$0)\n", i, i + 1);
  const std::string model = ModelText(
      "(float[2] t0) => (float[2] t30) <float[2,2] w = {4.3, 4.3, -3.3, -3.3}> "
      "{" +
      layers + "}");
  const Scratch scratch;
  const Graph graph = ReadCase(scratch.Write("a.onnxtxt", model)).value().graph;
  const Tensors outputs =
      Evaluate(graph, {Tensor::Of(Shape(DType::kF32, {2}), {1, 1})}).value();
  EXPECT_EQ(CompareResults(outputs, outputs).tally.undecided, 2);
}

TEST(Onnx, ADeepModelIsJudgedByAnEstimate) {
  std::string layers;
  for (int i = 0; i < 30; ++i)
    layers += absl::Substitute(
        "m$0 = MatMul(t$0, w)\n s$0 = Sub(m$0, t$0)\n t$1 = Sin(s$0)\n", i,
        i + 1);
  const std::string model = ModelText(
      "(float[2] x) => (float[2] t30) <float[2,2] w = {2.3, -1.7, 1.1, 1.9}, "
      "float tiny = {1.0e-30}> { u = Mul(tiny, tiny) t0 = Add(x, u)\n" +
      layers + "}");
  const Scratch scratch;
  const auto diff = [&](const std::string& from, const std::string& to) {
    return Misfold(
        {"diff", scratch.Write("a.onnxtxt", model),
         scratch.Write("b.onnxtxt", absl::StrReplaceAll(model, {{from, to}})),
         "--inputs", scratch.Write("in.json", "[[1, 2]]")});
  };
  EXPECT_EQ(
      diff("s12 = Sub(m12, t12)", "n = Neg(t12)\n s12 = Add(m12, n)").status,
      0);
  const CommandResult wrong = diff("Sub(m12, t12)", "Sub(t12, m12)");
  EXPECT_EQ(wrong.status, 1);
  EXPECT_THAT(wrong.out, HasSubstr("from tensor s12 (Sub) on"));
}

}  // namespace

}  // namespace misfold
