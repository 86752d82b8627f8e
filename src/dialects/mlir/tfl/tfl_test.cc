#include <set>

#include "absl/strings/match.h"
#include "dialects/mlir/tfl/dialect.h"
#include "dialects/mlir/tfl/grid.h"
#include "dialects/mlir/tfl/text.h"
#include "gen/mutator.h"
#include "inputs/inputs.h"
#include "oracle/oracle.h"
#include "testing/op_cases.h"

namespace misfold {
namespace {

absl::StatusOr<Graph> ReadTflBytes(std::string bytes) {
  MISFOLD_ASSIGN_OR_RETURN(
      Model model, TflDialect().read({.name = "f", .bytes = std::move(bytes)}));
  return *std::move(model.graph);
}

// The values are those of LiteRT's reference kernels.
TEST(Tfl, OpsAtTheirBoundaries) {
  ExpectValues({
      {"floor_div",
       "a = s32[3] constant({-7,7,6}) b = s32[3] constant({2,-2,-2}) "
       "y = s32[3] tfl.floor_div(a, b)",
       "[-4, -4, -3]"},
      {"a fused activation",
       "a = f32[3] constant({-9,1,9}) b = f32[] constant(1) "
       "y = f32[3] tfl.sub(a, b), fused_activation_function=RELU6",
       "[0, 0, 6]"},
      {"a slice that goes down, and drops an axis",
       "a = s32[2,3] constant({{1,2,3},{4,5,6}}) y = s32[2] "
       "tfl.strided_slice(a), "
       "begin={-1,0}, end={0,0}, strides={1,-2}, begin_mask=2, end_mask=2, "
       "shrink_axis_mask=1",
       "[6, 4]"},
      {"SAME puts the odd cell at the end, and it does not count",
       "a = f32[1,1,3,1] constant({{{{1},{3},{8}}}}) y = f32[1,1,3,1] "
       "tfl.average_pool_2d(a), filter_width=2",
       "[[[[2], [5.5], [8]]]]"},
      {"mirror_pad",
       "a = s32[3] constant({1,2,3}) y = s32[6] tfl.mirror_pad(a), "
       "paddings={2,1}, mode=SYMMETRIC",
       "[2, 1, 1, 2, 3, 3]"},
      {"a vector of conditions picks rows",
       "p = pred[2] constant({true,false}) a = s32[2,2] "
       "constant({{1,2},{3,4}}) "
       "b = s32[2,2] constant({{5,6},{7,8}}) y = s32[2,2] tfl.select(p, a, b)",
       "[[1, 2], [7, 8]]"},
      {"an index out of range",
       "a = s32[2] constant({5,6}) i = s32[3] constant({1,2,-1}) "
       "y = s32[3] tfl.gather(a, i)",
       "[6, ?, ?]"},
      {"quantizing saturates around the zero point",
       "a = f32[3] constant({-100,0.5,100}) y = f32[3] tfl.quantize(a), "
       "storage=i8, scales={0.5}, zero_points={100}",
       "[-100, 0.5, 13.5]"},
  });
}

TEST(Tfl, WeightsThatSaturateMayStopAtEitherOfTheLowestSteps) {
  const auto against = [](const std::string& number) {
    const std::string x = "x = f32[1] parameter(0) ";
    return Diff(x + "w = f32[1,1] constant({{-200}}) y = f32[1,1] "
                    "tfl.fully_connected(x, w), storage=i16, "
                    "scales={1,1,0.25}, zero_points={0,0,0}",
                x + "y = f32[1,1] constant({{" + number + "}})", "[[1]]");
  };
  EXPECT_EQ(against("-127"), "none");
  EXPECT_EQ(against("-128"), "none");
  // A product encloses a factor evenly around its printed value, here -128.
  for (const char* wrong : {"-126", "-130"})
    EXPECT_EQ(against(wrong), "wrong-value") << wrong;
}

TEST(Tfl, ComputedWeightsMayHaveTheLowestStep) {
  const auto product = [](const std::string& op) {
    return "x = f32[1,1] parameter(0) w = f32[2,1] parameter(1) y = f32[1,2] " +
           op + ", storage=i8, scales={1,1,1}, zero_points={0,0,0}";
  };
  EXPECT_EQ(Diff(product("tfl.batch_matmul(x, w), adj_y=1"),
                 product("tfl.fully_connected(x, w), keep_num_dims=1"),
                 "[[[1]], [[0], [-256]]]"),
            "none");
}

TEST(Tfl, StepsMayBeScaledBeforeTheZeroPointIsSubtracted) {
  const auto against = [](const std::string& number) {
    const std::string x = "x = f32[1] parameter(0) ";
    return Diff(x + "y = f32[1] tfl.quantize(x), storage=i8, "
                    "scales={0.30000001192092896}, zero_points={1}",
                x + "y = f32[1] constant({" + number + "})", "[[3]]");
  };
  EXPECT_EQ(against("3.0000002"), "none");
  EXPECT_EQ(against("3.3"), "wrong-value");
}

TEST(Tfl, SoMayTheStepsOfAConstant) {
  const Scratch scratch;
  const auto file = [&](const std::string& name, const std::string& body) {
    return scratch.Write(
        name, absl::StrCat("func.func @main() -> tensor<1xf32> {\n", body,
                           "\nreturn %y : tensor<1xf32>\n}"));
  };
  const std::string steps = "tensor<1x!quant.uniform<i8:f32, 0.3:1>>";
  const std::string quantized = file(
      "a.mlir", absl::StrCat("%c = \"tfl.pseudo_qconst\"() {qtype = ", steps,
                             ", value = dense<11> : tensor<1xi8>} : () -> ",
                             steps, "\n%y = \"tfl.dequantize\"(%c) : (", steps,
                             ") -> tensor<1xf32>"));
  const auto against = [&](const std::string& number) {
    const std::string folded = file(
        "b.mlir", "%y = arith.constant dense<" + number + "> : tensor<1xf32>");
    return Misfold({"diff", quantized, folded}).out;
  };
  EXPECT_THAT(against("3.0"), HasSubstr("none"));
  EXPECT_THAT(against("3.0000002"), HasSubstr("none"));
  EXPECT_THAT(against("3.3"), HasSubstr("wrong-value"));
}

TEST(Tfl, AQuantizationMayMoveIntoItsUserAtAnySize) {
  const std::string x = "x = f32[1] parameter(0) ";
  const std::string grid = ", storage=i8, scales={1}, zero_points={0} ";
  EXPECT_EQ(Diff(x + "y = f32[1] tfl.quantize(x)" + grid,
                 x + "y = f32[1] tfl.reshape(x)" + grid, "[[2147483648]]"),
            "none");
}

TEST(Tfl, TheSpecificationRestrictsScalesAndZeroPoints) {
  ExpectRefusals(
      "x = f32[1,2] parameter(0) w = f32[1,2] parameter(1)",
      {{"f32[1,2] tfl.add(x, w), storage=i8, scales={1,1}, zero_points={0,0}",
        "it needs 3 scales"},
       {"f32[1,2] tfl.add(x, w), storage=i16, scales={1,1,1}, "
        "zero_points={0,1,0}",
        "have the zero point 0"},
       {"f32[1,1] tfl.fully_connected(x, w), storage=i8, scales={1,1,1}, "
        "zero_points={0,1,0}",
        "have the zero point 0"},
       {"f32[1,2] tfl.tanh(x), storage=i8, scales={1,1}, zero_points={0,0}",
        "that LiteRT fixes"},
       {"f32[1,2] tfl.reshape(x), storage=i8, scales={0}, zero_points={0}",
        "a scale must be positive"}});
}

TEST(Tfl, ATransposedConvolutionHasNoResultOfAnotherSize) {
  ExpectRefusals("x = f32[1,2,1,1] parameter(0) w = f32[1,1,1,1] parameter(1)",
                 {{"f32[1,1,1,1] tfl.transpose_conv(w, x), padding=VALID",
                   "the size of its input"}});
}

TEST(Tfl, WeightsThatAreInputsAreReadBackOrNotWritten) {
  const std::string dense =
      "x = f32[1] parameter(0) w = f32[2,1] parameter(1) y = f32[1,2] "
      "tfl.fully_connected(x, w), storage=i8, scales={1,1,1}, "
      "zero_points={0,0,0}";
  Graph graph = Parse(dense);
  graph.dialect = &TflDialect();
  EXPECT_EQ(Fingerprint(ReadTflBytes(tfl::TextOf(graph).value()).value()),
            Fingerprint(graph));
  graph = Parse(dense + ", channel_scales={1,2}");
  EXPECT_TRUE(absl::IsUnimplemented(tfl::TextOf(graph).status()));
}

TEST(Tfl, AQuantizedResultMayBeEitherNeighbourAndNoOtherStep) {
  const std::string sub =
      "x = f32[] parameter(0) c = f32[] constant(40) y = f32[] tfl.sub(c, x), "
      "storage=i8, scales={1,0.125,1}, zero_points={0,0,5}";
  const auto against = [&](const std::string& number) {
    return Diff(sub,
                "x = f32[] parameter(0) y = f32[] constant(" + number + ")",
                "[1.375]");
  };
  EXPECT_EQ(against("38"), "none");
  EXPECT_EQ(against("39"), "none");
  for (const char* wrong : {"37", "40", "-39"})
    EXPECT_EQ(against(wrong), "wrong-value") << wrong;
}

TEST(Tfl, QuantizedTypesAreReadAndWritten) {
  for (const char* name :
       {"!quant.uniform<u8:f32, 0.5:128>", "!quant.uniform<i16:f32, 2.0>",
        "!quant.uniform<i8<-127:127>:f32:3, {0.5,0.25}>"})
    EXPECT_EQ(tfl::TypeOfGrid(tfl::GridOfType(name).value()), name);
  for (const char* name :
       {"!quant.uniform<i4:f32, 0.5>", "!quant.uniform<i8<0:7>:f32, 0.5>",
        "!quant.uniform<i8:f16, 0.5>", "!quant.uniform<", "!quant.any<i8>"})
    EXPECT_TRUE(absl::IsUnimplemented(tfl::GridOfType(name).status())) << name;
}

TEST(Tfl, AQuantizedInputOrOutputIsItsSteps) {
  const std::string in = "tensor<2x!quant.uniform<i8:f32, 0.5:1>>";
  const std::string out = "tensor<2x!quant.uniform<i8:f32, 0.25:-3>>";
  const Scratch scratch;
  scratch.Write("a.json", R"({"inputs": [[-5, 4]]})");
  const std::string file = scratch.Write(
      "a.mlir", absl::StrCat("func.func @main(%x: ", in, ") -> ", out,
                             " {\n%y = \"tfl.relu\"(%x) : (", in, ") -> ", out,
                             "\nreturn %y : ", out, "\n}"));
  EXPECT_THAT(Misfold({"eval", file}).out, HasSubstr("s8[2] [-3, 3]"));
}

TEST(Tfl, GeneratedAndMutatedGraphsSurviveWritingAndReading) {
  Generator generator(
      {.types = TflDialect().search.types, .dialect = &TflDialect()});
  Random random(1);
  std::set<absl::string_view> seen;
  int quantized = 0;
  for (int i = 0; i < 600; ++i) {
    if (i % 10 == 0) generator.ShuffleWeights(random);
    Graph graph = generator.Generate(random);
    if (i % 3 == 0) graph = Mutate(generator, graph, random).value_or(graph);
    for (const Node& node : graph.nodes) seen.insert(node.op->name);
    const absl::StatusOr<std::string> written = tfl::TextOf(graph);
    // Only a constant can be a bias, or have a scale for each channel.
    if (absl::IsUnimplemented(written.status()) && i % 3 == 0) continue;
    const std::string& text = written.value();
    quantized += absl::StrContains(text, "!quant") ? 1 : 0;
    absl::StatusOr<Graph> read = ReadTflBytes(text);
    ASSERT_TRUE(read.ok()) << read.status() << text;
    const Answer answer = {.stages = {{.graph = *std::move(read)}}};
    EXPECT_FALSE(Fails(
        Judge(graph, answer, MakeInputSets(graph, 1, random), Effort::kProof)
            .kind,
        /*strict=*/false))
        << text;
    EXPECT_TRUE(ParseOwnText(OwnText(graph)).ok()) << OwnText(graph);
  }
  EXPECT_GT(seen.size(), 60);
  EXPECT_GT(quantized, 50);
}

TEST(Tfl, AFlatBufferIsReadAndADamagedOneIsRefused) {
  const Path file = SourceRoot() / "src/dialects/mlir/tfl/testdata/conv.tflite";
  const Path source =
      SourceRoot() / "corpus/models/tfl/quantized_residual.mlir";
  EXPECT_EQ(Misfold({"diff", source, file}).status, 0);
  const std::string bytes = ReadFile(file).value();
  for (size_t length = 8; length < bytes.size() - 16; length += 16)
    EXPECT_FALSE(ReadTflBytes(bytes.substr(0, length)).ok()) << length;
  Random random(1);
  int refused = 0;
  for (int i = 0; i < 1000; ++i) {
    std::string damaged = bytes;
    damaged[random.Below(std::ssize(bytes))] =
        static_cast<char>(random.Below(256));
    refused += ReadTflBytes(damaged).ok() ? 0 : 1;
  }
  EXPECT_GT(refused, 100);
}

}  // namespace
}  // namespace misfold
