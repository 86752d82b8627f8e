// Older opsets, the ops of published models, and the fusions made of them. The
// values are worked out from the specifications.

#include <cmath>

#include "dialects/onnx/writer.h"
#include "testing/onnx_result.h"

namespace misfold {
namespace {

Numbers ValuesOf(const std::string& constants, const std::string& nodes,
                 int opset = 21) {
  return OnnxResult(constants, nodes, {}, opset).values();
}

auto IsNear(const Numbers& numbers) {
  return ::testing::Pointwise(::testing::DoubleNear(1e-4), numbers);
}

std::string RefusalOf(const std::string& constants, const std::string& nodes) {
  const Scratch scratch;
  return Misfold(
             {"eval",
              scratch.Write(
                  "a.onnxtxt",
                  absl::StrCat(
                      R"(<ir_version: 8, opset_import: ["" : 21, "com.microsoft" : 1]>)",
                      "g () => (float y) <", constants, "> {", nodes, "}"))})
      .err;
}

TEST(OnnxOpsets, OlderFormsKeepTheirMeaning) {
  const std::string x = "float[3] x = {1, 2, 3}";
  EXPECT_EQ(ValuesOf(x, "y = Clip<min = 1.5>(x)", 9), Numbers({1.5, 2, 3}));
  EXPECT_EQ(ValuesOf(x, "y = Pad<pads = [1, -1], value = 7.0>(x)", 9),
            Numbers({7, 1, 2}));
  EXPECT_EQ(ValuesOf(x, "y = Slice<starts = [1], ends = [9]>(x)", 9),
            Numbers({2, 3}));
  EXPECT_EQ(ValuesOf(x, "y = Upsample<scales = [2.0]>(x)", 7),
            Numbers({1, 1, 2, 2, 3, 3}));
  const std::string cube = "float[1,2,2] x = {0, 0, 0, 0}";
  EXPECT_EQ(ValuesOf(cube, "y = Softmax<axis = 1>(x)", 12)[0], 0.25);
  EXPECT_EQ(ValuesOf(cube, "y = Softmax<axis = 1>(x)", 13)[0], 0.5);
}

TEST(OnnxOpsets, AModelIsWrittenInItsOwnOpset) {
  const Scratch scratch;
  Graph graph = ParseOnnx(R"(
    <ir_version: 8, opset_import: ["" : 9]>
    g (float[2,3] x) => (float[1,3] y) {
      a = Clip<max = 2.0>(x)
      b = Softmax<axis = 0>(a)
      y = Slice<starts = [0], ends = [1]>(b)
    })");
  const Graph again =
      ReadCase(scratch.Write("b.onnx", WriteOnnx(graph).value()), {})
          .value()
          .graph;
  EXPECT_EQ(again.opset, 9);
  EXPECT_EQ(Fingerprint(again), Fingerprint(graph));
  graph.opset = 13;
  EXPECT_THAT(WriteOnnx(graph).status().ToString(), HasSubstr("Clip-6"));
}

TEST(OnnxIndices, WritesToOneElementComeInAnyOrder) {
  const std::string constants =
      "float[2] x = {1, 2}, int64[2,1] i = {-1, 1}, float[2] u = {10, 20}";
  EXPECT_EQ(ValuesOf(constants, R"(y = ScatterND<reduction = "add">(x, i, u))"),
            Numbers({1, 32}));
  const OnnxResult written(constants, "y = ScatterND(x, i, u)");
  EXPECT_TRUE(written.Accepts({1, 10}));
  EXPECT_TRUE(written.Accepts({1, 20}));
  EXPECT_FALSE(written.Accepts({1, 2}));
}

TEST(OnnxIndices, GatheringFollowsTheOtherAxes) {
  const std::string constants =
      "float[2,3] x = {1, 2, 3, 4, 5, 6}, int64[2,1] i = {2, -3}";
  EXPECT_EQ(ValuesOf(constants, "y = GatherElements<axis = 1>(x, i)"),
            Numbers({3, 4}));
  EXPECT_EQ(ValuesOf(constants, "y = GatherND<batch_dims = 1>(x, i)"),
            Numbers({3, 4}));
}

TEST(OnnxIndices, TiesGoToTheStatedIndex) {
  const std::string x = "float[5] x = {1, 7, 0, 7, 3}, int64[1] k = {3}";
  EXPECT_TRUE(OnnxResult(x, "y = ArgMax(x)").IsExactly({1}));
  EXPECT_TRUE(
      OnnxResult(x, "y = ArgMax<select_last_index = 1>(x)").IsExactly({3}));
  EXPECT_TRUE(OnnxResult(x, "v, y = TopK(x, k)").IsExactly({1, 3, 4}));
  EXPECT_TRUE(
      OnnxResult(x, "y, i = TopK<sorted = 0>(x, k)").Accepts({3, 7, 7}));
  EXPECT_TRUE(OnnxResult("float[3] x = {1, 3, 2}", "e = Exp(x) y = ArgMax(e)")
                  .IsExactly({1}));
  EXPECT_EQ(ValuesOf("float[1,1,4] x = {-5, -5, -2, -3}",
                     "v, y = MaxPool<kernel_shape = [2], pads = [1, 0]>(x)"),
            Numbers({0, 0, 2, 2}));
}

TEST(OnnxOps, RunningSumsAndEquations) {
  const std::string x =
      "float[2,2] x = {1, 2, 3, 4}, float[3] v = {1, 2, 3}, int64 a = {0}";
  EXPECT_EQ(ValuesOf(x, "y = CumSum<exclusive = 1, reverse = 1>(v, a)"),
            Numbers({5, 3, 0}));
  EXPECT_EQ(ValuesOf(x, R"(y = Einsum<equation = "ii">(x))"), Numbers({5}));
  EXPECT_EQ(ValuesOf(x, R"(y = Einsum<equation = "...j,kj->k...">(x, x))"),
            Numbers({5, 11, 11, 25}));
  EXPECT_THAT(RefusalOf(x, R"(y = Einsum<equation = "i->j">(v))"),
              HasSubstr("letters"));
}

TEST(OnnxOps, DynamicQuantizationSpansZero) {
  const std::string x = "float[3] x = {-102, 0, 408}";
  EXPECT_EQ(ValuesOf(x, "y, s, z = DynamicQuantizeLinear(x)"),
            Numbers({0, 51, 255}));
  EXPECT_EQ(
      ValuesOf("float[1] x = {510}", "q, y, z = DynamicQuantizeLinear(x)"),
      Numbers({2}));
}

TEST(OnnxOps, NormalizationsTakeTheirOwnAxes) {
  const std::string x =
      "float[1,2,2] x = {1, 3, 3, 4}, float[2] w = {1, 2}, float[2] b = {0, "
      "10}";
  EXPECT_THAT(ValuesOf(x, "y = InstanceNormalization<epsilon = 0.0>(x, w, b)"),
              IsNear({-1, 1, 8, 12}));
  EXPECT_THAT(ValuesOf(x, "y = LpNormalization<p = 1>(x)"),
              IsNear({0.25, 0.75, 3.0 / 7, 4.0 / 7}));
  EXPECT_THAT(ValuesOf("float[2] x = {1, 7}, float[2] w = {1, 2}",
                       "y = RMSNormalization(x, w)", 23),
              IsNear({0.2, 2.8}));
}

TEST(OnnxOps, AQueryThatSeesNoKeyGivesZeros) {
  EXPECT_THAT(ValuesOf("float[1,1,2,1] q = {0, 0}, float[1,1,2,1] v = {2, 4}, "
                       "bool[2,2] m = {0, 0, 1, 1}",
                       "y = Attention(q, q, v, m)", 23),
              IsNear({0, 3}));
}

TEST(RuntimeOps, AttentionMasksKeysBeyondEachLength) {
  // Queries and keys are zero, so a query gives the mean of the values it sees.
  const std::string constants =
      "float[1,3,1] x = {2, 4, 9}, float[1,3] w = {0, 0, 1}, float[3] b = {0, "
      "0, 0}, int32[1] n = {2}";
  EXPECT_THAT(
      ValuesOf(constants,
               "y = com.microsoft.Attention<num_heads = 1>(x, w, b, n)"),
      IsNear({3, 3, 3}));
  EXPECT_THAT(ValuesOf(constants,
                       "y = com.microsoft.Attention<num_heads = 1, "
                       "unidirectional = 1>(x, w, b)"),
              IsNear({2, 3, 5}));
}

TEST(RuntimeOps, FusedNormalizationsRefuseWhatTheirKernelsRefuse) {
  const std::string constants =
      "float[1,1,2] x = {1, 2}, float[2] w = {1, 2}, float[2,2] t = {0, 0, 1, "
      "5}, int32[1,1] i = {1}";
  EXPECT_THAT(ValuesOf(constants,
                       "y = com.microsoft.SkipLayerNormalization(x, x, w, w)"),
              IsNear({0, 4}));
  EXPECT_THAT(
      ValuesOf(
          constants,
          "y, m = com.microsoft.EmbedLayerNormalization(i, , t, t, , w, w)"),
      IsNear({0, 4}));
  EXPECT_THAT(
      RefusalOf(constants, "y = com.microsoft.SkipLayerNormalization(x, x, x)"),
      HasSubstr("must be vectors"));
}

TEST(RuntimeOps, PackedWeightsHaveTheirLowBitsFirst) {
  // 0xa9 holds the steps 9 and 10, and the zero point is 8.
  EXPECT_EQ(ValuesOf("float[1,2] a = {1, 10}, uint8[1,1,8] b = {169, 0, 0, 0, "
                     "0, 0, 0, 0}, float[1] s = {2}",
                     "y = com.microsoft.MatMulNBits<K = 2, N = 1, block_size = "
                     "16>(a, b, s)"),
            Numbers({42}));
}

}  // namespace

}  // namespace misfold
