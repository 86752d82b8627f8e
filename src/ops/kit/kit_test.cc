// The lowerings that dialects share. Values are worked out from what NumPy and
// the specification of ONNX say of the like-named functions.

#include "interp/interpreter.h"
#include "ops/kit/activations.h"
#include "ops/kit/attention.h"
#include "ops/kit/axes.h"
#include "ops/kit/einsum.h"
#include "ops/kit/functions.h"
#include "ops/kit/indices.h"
#include "ops/kit/normalization.h"
#include "ops/kit/products.h"
#include "ops/kit/quantization.h"
#include "ops/kit/reductions.h"
#include "ops/kit/windows.h"
#include "testing/testing.h"

namespace misfold::kit {
namespace {

class Kit : public testing::Test {
 protected:
  Value Array(const char* shape, const std::vector<double>& numbers) {
    return {builder_, builder_.Constant(
                          Tensor::Of(ParseOwnShape(shape).value(), numbers))};
  }
  Value None() { return {builder_, kNoNode}; }

  // As Eval writes it, or else the error.
  std::string Text(const Lowered& value) {
    const absl::StatusOr<Tensors> result = Result(value);
    return result.ok() ? TextWithMarks(*result)
                       : std::string(result.status().message());
  }

  // Whether each element prints as its number, which has six digits, and
  // accepts little else.
  testing::AssertionResult IsAbout(const Lowered& value,
                                   const std::vector<double>& numbers) {
    const absl::StatusOr<Tensors> result = Result(value);
    bool agrees = result.ok() && (*result)[0].size() == std::ssize(numbers);
    for (int i = 0; agrees && i < std::ssize(numbers); ++i) {
      const Element x = (*result)[0].At(i);
      const double size = std::abs(numbers[i]);
      agrees = !x.open() && std::abs(x.real() - numbers[i]) <= 1e-5 * size &&
               x.hi - x.lo < 1e-4 * std::max(size, 1.0);
    }
    return testing::AssertionResult(agrees) << Text(value);
  }

 private:
  absl::StatusOr<Tensors> Result(const Lowered& value) {
    absl::StatusOr<Graph> graph =
        value.ok() ? Builder(builder_).Finish(value->id()) : value.status();
    builder_.Truncate(builder_.graph().size());
    return graph.ok() ? Evaluate(*graph, {}) : graph.status();
  }

  Builder builder_{Ops()};
};

TEST_F(Kit, ValuesBroadcastAsInNumPy) {
  const Value row = Array("s32[3]", {1, 2, 3});
  const Value column = Array("s32[2,1]", {10, 20});
  const Value matrix = column + row;
  EXPECT_EQ(Text(matrix), "[[11, 12, 13], [21, 22, 23]]");
  EXPECT_EQ(Text(row.Along(0, 2) * Array("s32[2]", {1, -1})),
            "[[1, -1], [2, -2], [3, -3]]");
  EXPECT_EQ(Text(column + Array("s32[0]", {})), "[[], []]");
  EXPECT_THAT(Text(row + Array("s32[2]", {1, 2})),
              HasSubstr("does not broadcast"));
  const Value is_large = row.Is(Direction::kGt, row.Scalar(1));
  EXPECT_EQ(Text(is_large.Choose(column, row)), "[[1, 10, 10], [1, 20, 20]]");
  EXPECT_EQ(Text(row.OnlyWhere(is_large)), "[?, 2, 3]");
  EXPECT_EQ(Text(row.Or(Max(row, row.Scalar(2)))), "[1~, 2, 3]");
  EXPECT_EQ(Text(matrix.Taken(1, Array("s32[2,1]", {2, 0}))),
            "[[[13], [11]], [[23], [21]]]");
  EXPECT_EQ(Text(matrix.Reduced("minimum", {1})), "[[11], [21]]");
  EXPECT_EQ(Text(matrix.Mean({0})), "[[16, 17, 18]]");
  EXPECT_EQ(Text(Array("f32[0]", {}).Mean({0})), "[?]");
}

TEST_F(Kit, AxesAreAddedCutAndPadded) {
  const Value x = Array("s32[4]", {1, 2, 3, 4});
  EXPECT_EQ(Text(ReshapedWithOpenSize(x, {-1, 2})), "[[1, 2], [3, 4]]");
  EXPECT_EQ(Text(WithNewAxes(x, {2, 0})), "[[[1], [2], [3], [4]]]");
  EXPECT_EQ(Text(WithoutAxes(x.Reshaped({1, 4, 1}), {2})), "[[1, 2, 3, 4]]");
  EXPECT_EQ(Text(WithAxisMoved(x.Reshaped({2, 1, 2}), 0, 2)),
            "[[[1, 3], [2, 4]]]");
  EXPECT_EQ(Text(Tiled(x.Reshaped({2, 2}), {1, 2})),
            "[[1, 2, 1, 2], [3, 4, 3, 4]]");
  EXPECT_EQ(Text(SlicedAsInPython(x, 0, -3, 99, 2)), "[2, 4]");
  EXPECT_EQ(Text(SlicedAsInPython(x, 0, 99, -99, -2)), "[4, 2]");
  EXPECT_EQ(Text(SlicedAsInPython(x, 0, -2, 0, -1)), "[3, 2]");
  EXPECT_EQ(Text(SlicedAsInPython(x, 0, 3, 1, 1)), "[]");
  EXPECT_EQ(Text(PaddedWith(x.Scalar(9), x, 0, -1, 2)), "[2, 3, 4, 9, 9]");
  EXPECT_EQ(Text(PaddedByCopying(x, Border::kEdge, 0, 2, -1)),
            "[1, 1, 1, 2, 3]");
  EXPECT_EQ(Text(PaddedByCopying(x, Border::kReflect, 0, 1, 4)),
            "[2, 1, 2, 3, 4, 3, 2, 1, 2]");
  EXPECT_EQ(Text(PaddedByCopying(x, Border::kWrap, 0, -1, 4)),
            "[2, 3, 4, 2, 3, 4, 2]");
}

TEST_F(Kit, IndicesCountFromTheEndAndAreUnspecifiedBeyondIt) {
  const Value x = Array("s32[2,3]", {1, 2, 3, 4, 5, 6});
  const Value edges = Array("s32[4]", {-4, -3, 2, 3});
  EXPECT_EQ(Text(CheckedIndices(edges, 3)), "[?, 0, 2, ?]");
  EXPECT_EQ(Text(CheckedIndices(edges, 3, /*from_end=*/false)), "[?, ?, 2, ?]");
  const Value picks = Array("s64[1,2]", {1, -2});
  EXPECT_EQ(Text(GatheredElements(x, picks, 0)), "[[4, 2]]");
  EXPECT_EQ(Text(GatheredElements(x, picks, 1)), "[[2, 2]]");
  EXPECT_EQ(Text(GatheredSlices(x, picks, 0)), "[5]");
  const Value rows = Array("s64[2,1]", {-1, 0});
  EXPECT_EQ(Text(GatheredSlices(x, rows, 0)), "[[4, 5, 6], [1, 2, 3]]");
  EXPECT_EQ(Text(GatheredSlices(x, rows, 1)), "[3, 4]");
  const Value updates = Array("s32[1,2]", {10, 20});
  EXPECT_EQ(Text(ScatteredElements(x, picks, updates, 0, "")),
            "[[1, 20, 3], [10, 5, 6]]");
  EXPECT_EQ(Text(ScatteredElements(x, picks, updates, 1, "multiply")),
            "[[1, 400, 3], [4, 5, 6]]");
  EXPECT_EQ(Text(ScatteredSlices(x, rows, x * 10, "add")),
            "[[41, 52, 63], [14, 25, 36]]");
  EXPECT_THAT(Text(GatheredElements(x, edges, 0)), HasSubstr("one rank"));
}

TEST_F(Kit, ProductsAreThoseOfMatmulAndEinsum) {
  const Value m = Array("s32[2,2]", {1, 2, 3, 4});
  const Value v = Array("s32[2]", {10, 1});
  EXPECT_EQ(Text(MatMulOf(m, v)), "[12, 34]");
  EXPECT_EQ(Text(MatMulOf(v, m)), "[13, 24]");
  EXPECT_EQ(Text(MatMulOf(v, v)), "101");
  EXPECT_EQ(Text(MatMulOf(v, m.Reshaped({2, 2, 1}))), "[[12], [34]]");
  EXPECT_EQ(Text(MatMulOf(m.Reshaped({2, 1, 2}), m.Reshaped({1, 2, 2}))),
            "[[[7, 10]], [[15, 22]]]");
  EXPECT_EQ(Text(ScaledProduct(m, m, 2, v, -1)), "[[4, 19], [20, 43]]");
  EXPECT_EQ(Text(ScaledProduct(m, m, 0.5, None(), 1)), "[[3, 5], [7, 11]]");
  EXPECT_EQ(Text(Einsum("ii", {m})), "5");
  EXPECT_EQ(Text(Einsum("ii->i", {m})), "[1, 4]");
  EXPECT_EQ(Text(Einsum("ba", {m})), "[[1, 3], [2, 4]]");
  EXPECT_EQ(Text(Einsum("...j,j", {m, v})), "[12, 34]");
  EXPECT_EQ(Text(Einsum("ij,i->j", {m, v})), "[13, 24]");
  EXPECT_EQ(Text(Einsum("i,ij,j->", {v, m, v})), "154");
  EXPECT_FALSE(Einsum("ijk", {m}).ok());
}

TEST_F(Kit, ReductionsBreakTiesByPosition) {
  const Value x = Array("s32[4]", {3, 1, 3, 1});
  EXPECT_EQ(Text(IndexOfExtreme(x, 0, Extreme::kLargest)), "[0]");
  EXPECT_EQ(Text(IndexOfExtreme(x, 0, Extreme::kLargest, true)), "[2]");
  EXPECT_EQ(Text(IndexOfExtreme(x, 0, Extreme::kSmallest)), "[1]");
  EXPECT_EQ(Text(Ranked(x, 0, Extreme::kLargest).indices), "[0, 2, 1, 3]");
  EXPECT_EQ(Text(Ranked(x, 0, Extreme::kSmallest).values), "[1, 1, 3, 3]");
  EXPECT_EQ(Text(Cumulated(x, "add", 0, false, false)), "[3, 4, 7, 8]");
  EXPECT_EQ(Text(Cumulated(x, "add", 0, true, true)), "[5, 4, 1, 0]");
  EXPECT_EQ(Text(Cumulated(x, "multiply", 0, true, false)), "[1, 3, 3, 9]");
  EXPECT_TRUE(IsAbout(EuclideanNorm(Array("f32[2]", {3, -4}), {0}), {5}));
  EXPECT_TRUE(IsAbout(LogSumExp(Array("f32[2]", {1, 2}), {0}), {2.31326}));
}

TEST_F(Kit, WindowsPadStrideAndDilate) {
  const Value x = Array("f32[1,1,4]", {1, 2, 4, 8});
  const Value w = Array("f32[1,1,2]", {10, 1});
  const auto convolved = [&](const WindowOptions& options) {
    return Text(Convolution(x, w, None(), options, 1));
  };
  EXPECT_EQ(convolved({.kernel = {2}, .dilations = {2}}), "[[[14, 28]]]");
  EXPECT_EQ(convolved({.kernel = {2}, .strides = {2}, .pads = {1, 0}}),
            "[[[1, 24]]]");
  EXPECT_EQ(convolved({.kernel = {2}, .padding = Padding::kSameUpper}),
            "[[[12, 24, 48, 80]]]");
  EXPECT_EQ(convolved({.kernel = {2}, .padding = Padding::kSameLower}),
            "[[[1, 12, 24, 48]]]");
  const Value channels = x.Reshaped({1, 2, 2});
  EXPECT_EQ(Text(Convolution(channels, w.Reshaped({2, 1, 1}),
                             Array("f32[2]", {0.5, 100}), {.kernel = {1}}, 2)),
            "[[[10.5, 20.5], [104, 108]]]");
  const Value pair = x.Sliced(2, 0, 2);
  EXPECT_EQ(
      Text(TransposedConvolution(pair, w, None(), {.kernel = {2}}, 1, {})),
      "[[[10, 21, 2]]]");
  EXPECT_EQ(
      Text(TransposedConvolution(
          pair, w, None(), {.kernel = {2}, .strides = {3}, .pads = {1, 0}}, 1,
          {.extra = {1}})),
      "[[[1, 0, 20, 2, 0]]]");

  const WindowOptions padded = {.kernel = {2}, .strides = {2}, .pads = {1, 1}};
  EXPECT_EQ(Text(MaxPool(x * -1, padded)), "[[[-1, -2, -8]]]");
  EXPECT_EQ(Text(SumPool(x, padded)), "[[[1, 6, 8]]]");
  EXPECT_TRUE(IsAbout(AveragePool(x, padded, false), {1, 3, 8}));
  EXPECT_TRUE(IsAbout(AveragePool(x, padded, true), {0.5, 3, 4}));
  // What rounding up adds is no padding, and never counts.
  const WindowOptions overhanging = {
      .kernel = {3}, .strides = {2}, .rounds_up = true};
  EXPECT_TRUE(IsAbout(AveragePool(x, overhanging, true), {2.33333, 6}));
  EXPECT_EQ(Text(LabelsOfMaxima(Min(x, x.Scalar(2)),
                                Array("s64[1,1,4]", {5, 6, 7, 8}), padded)),
            "[[[5, 6, 8]]]");
  EXPECT_EQ(Text(GlobalPool(channels, false)), "[[[2], [8]]]");
  EXPECT_TRUE(IsAbout(GlobalPool(channels, true), {1.5, 6}));
}

TEST_F(Kit, FunctionsHaveTheirTabulatedValues) {
  const Value x = Array("f32[2]", {-0.5, 2});
  const Value half = Array("f32[2]", {-0.5, 0.5});
  EXPECT_TRUE(IsAbout(SigmoidOf(x), {0.377541, 0.880797}));
  EXPECT_TRUE(IsAbout(TanhOf(x), {-0.462117, 0.964028}));
  EXPECT_TRUE(IsAbout(SoftplusOf(x), {0.474077, 2.12693}));
  EXPECT_TRUE(IsAbout(GeluOf(x), {-0.154269, 1.95450}));
  EXPECT_TRUE(IsAbout(TanhGeluOf(x), {-0.154286, 1.95460}));
  EXPECT_TRUE(IsAbout(ArcSine(half), {-0.523599, 0.523599}));
  EXPECT_TRUE(IsAbout(ArcCosine(half), {2.09440, 1.04720}));
  EXPECT_TRUE(IsAbout(ArcTangent(x), {-0.463648, 1.10715}));
  EXPECT_TRUE(IsAbout(HyperbolicSine(x), {-0.521095, 3.62686}));
  EXPECT_TRUE(IsAbout(HyperbolicCosine(x), {1.12763, 3.76220}));
  EXPECT_TRUE(IsAbout(AreaSine(x), {-0.481212, 1.44364}));
  EXPECT_TRUE(IsAbout(AreaCosine(x.Scalar(2)), {1.31696}));
  EXPECT_TRUE(IsAbout(AreaTangent(half), {-0.549306, 0.549306}));
  EXPECT_TRUE(IsAbout(PowerOf(x, Array("s32[]", {-3})), {-8, 0.125}));
  // The plain formulas give 0 here.
  EXPECT_TRUE(IsAbout(ExpMinusOne(x.Scalar(1e-10)), {1e-10}));
  EXPECT_TRUE(IsAbout(LogPlusOne(x.Scalar(1e-10)), {1e-10}));
  EXPECT_EQ(Text(Clipped(x, 0, 1.5)), "[0, 1.5]");
  EXPECT_EQ(Text(UnlessNegative(x, x * 4)), "[-2, 2]");
  EXPECT_EQ(Text(FlooredRemainder(Array("s32[4]", {7, -7, 7, -6}),
                                  Array("s32[4]", {3, 3, -3, 3}))),
            "[1, 2, -2, 0]");
}

TEST_F(Kit, NormalizationsUseTheirAxesAndEpsilon) {
  const Value x = Array("f32[2,2]", {1, 3, 2, 8});
  EXPECT_TRUE(
      IsAbout(SoftmaxOf(x, {0}), {0.268941, 0.00669285, 0.731059, 0.993307}));
  EXPECT_TRUE(IsAbout(SoftmaxOf(x, {1}, /*logarithm=*/true),
                      {-2.12693, -0.126928, -6.00248, -0.00247569}));
  // The variances are 1 and 9.
  const Standardization rows = Standardized(x, {1}, 7);
  EXPECT_TRUE(IsAbout(rows.mean, {2, 5}));
  EXPECT_TRUE(IsAbout(rows.inverse_deviation, {0.353553, 0.25}));
  EXPECT_TRUE(IsAbout(rows.normalized, {-0.353553, 0.353553, -0.75, 0.75}));
  // The mean squares are 5 and 34.
  EXPECT_TRUE(IsAbout(RmsNormalized(x, {1}, 2).normalized,
                      {0.377964, 1.13389, 0.333333, 1.33333}));
  const Value scale = Array("f32[2]", {2, -1});
  const Value bias = Array("f32[2]", {10, 20});
  EXPECT_EQ(Text(ScaledAndShifted(x, scale, bias)), "[[12, 17], [14, 12]]");
  EXPECT_TRUE(IsAbout(
      BatchNormalized(
          x, {scale, bias, Array("f32[2]", {3, 4}), Array("f32[2]", {3, 15})},
          1),
      {8, 20.25, 9, 19}));
}

TEST_F(Kit, AttentionGroupsHeadsAndMasksTheFuture) {
  const Value x = Array("f32[1,2,2]", {1, 2, 3, 4});
  const Value heads = SplitHeads(x, 2);
  EXPECT_EQ(Text(heads), "[[[[1], [3]], [[2], [4]]]]");
  EXPECT_EQ(Text(JoinHeads(heads)), "[[[1, 2], [3, 4]]]");
  EXPECT_THAT(Text(SplitHeads(x, 3)), HasSubstr("does not split into 3"));
  // Neighbouring heads of the query share a head of the key.
  EXPECT_EQ(Text(AttentionScores(x.Reshaped({1, 4, 1, 1}),
                                 Array("f32[1,2,1,1]", {1, 10}), 2)),
            "[[[[2]], [[4]], [[60]], [[80]]]]");
  const Value one_key = x.Reshaped({1, 1, 1, 4});
  EXPECT_EQ(Text(AttentionScores(one_key, one_key, 0)), "[[[[15]]]]");
  const Value scores = x.Reshaped({1, 1, 2, 2});
  EXPECT_EQ(Text(Masked(scores, CausalMask(scores, Array("s32[]", {0})))),
            "[[[[1, -inf], [3, 4]]]]");
  EXPECT_EQ(Text(CausalMask(scores, Array("s32[]", {-1}))),
            "[[false, false], [true, false]]");
  EXPECT_EQ(Text(WeightedValues(scores, Array("f32[1,1,2,1]", {10, 1}))),
            "[[[[12], [34]]]]");
  // The first pair makes a quarter turn, and the second none.
  const Value head = Array("f32[1,1,1,5]", {1, 2, 3, 4, 5});
  const Value cosines = Array("f32[1,1,2]", {0, 1});
  const Value sines = Array("f32[1,1,2]", {1, 0});
  EXPECT_EQ(Text(Rotated(head, cosines, sines, true)),
            "[[[[-2, 1, 3, 4, 5]]]]");
  EXPECT_EQ(Text(Rotated(head, cosines, sines, false)),
            "[[[[-3, 2, 1, 4, 5]]]]");
}

TEST_F(Kit, QuantizingRoundsToEvenAndSaturates) {
  const Value x = Array("f32[4]", {1, 3, -999, 999});
  EXPECT_EQ(Text(StepsOf(x, x.Scalar(2), Array("s8[]", {1}), DType::kU8)),
            "[1, 3, -128, 127]");
  EXPECT_EQ(Text(StepsOf(x, x.Scalar(2), None(), DType::kU8)),
            "[0, 2, 0, 255]");
  const Value q = Array("u8[2,2]", {0, 10, 20, 255});
  const Value scales = Array("f32[2]", {0.5, 2});
  const Value zero_points = Array("u8[2]", {10, 255});
  EXPECT_EQ(Text(RealOf(q, scales, zero_points, 0)), "[[-5, 0], [-470, 0]]");
  EXPECT_EQ(Text(RealOf(q, scales, zero_points, 1)), "[[-5, -490], [5, 0]]");
  EXPECT_THAT(Text(RealOf(q, x, None(), 0)), HasSubstr("one entry for each"));
  EXPECT_EQ(Text(SpreadOverBlocks(scales, x, 0, 3)), "[0.5, 0.5, 0.5, 2]");
  // The range is widened to hold zero.
  const DynamicSteps steps = DynamicStepsOf(Array("f32[2]", {-510, -10}));
  EXPECT_TRUE(IsAbout(steps.scale, {2}));
  EXPECT_EQ(Text(steps.zero_point), "255");
  EXPECT_EQ(Text(steps.steps), "[0, 250]");
}

}  // namespace
}  // namespace misfold::kit
