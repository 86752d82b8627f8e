// The values of ONNX's ops at their edges, worked out from the specification.

#include <cmath>

#include "absl/strings/str_cat.h"
#include "cases/case_file.h"
#include "dialects/list.h"
#include "dialects/onnx/ops/allowances.h"
#include "interp/interpreter.h"
#include "testing/onnx_result.h"
#include "testing/testing.h"
#include "value/enclosure.h"

namespace misfold {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

// The text format has no f16 constants, so `x` is cast from `wide`.
OnnxResult OnHalves(const std::string& constants, const std::string& node) {
  return {constants, "x = Cast<to = 10>(wide) " + node};
}

TEST(OnnxOps, SumsThatOverflowOnTheWayKeepTheirValue) {
  EXPECT_NEAR(
      OnnxResult("float[2] x = {1000, 1000}", "y = ReduceLogSumExp(x)").first(),
      1000 + std::log(2), 1e-4);
  EXPECT_NEAR(
      OnnxResult("float[2] x = {3.0e30, 4.0e30}", "y = ReduceL2(x)").first(),
      5e30, 1e24);
  EXPECT_EQ(OnHalves("float[2] wide = {300, 400}", "y = ReduceL2(x)").first(),
            500);
  EXPECT_NEAR(
      OnnxResult("double[2] x = {3.0e200, 4.0e200}", "y = ReduceL2(x)").first(),
      5e200, 1e186);
  EXPECT_EQ(OnnxResult("float x = {3.0e38}", "y = Gelu(x)").first(), 3e38F);
  EXPECT_EQ(
      OnHalves("float wide = {60000}", "n = Neg(x) y = Sum(x, x, n)").first(),
      60000);
  for (const char* node :
       {"y = ReduceMean(x)", "y = Mean(x, x)", "y = GlobalAveragePool(x)",
        "y = AveragePool<kernel_shape = [2]>(x)"}) {
    EXPECT_EQ(OnHalves("float[1,1,2] wide = {60000, 60000}", node).first(),
              60000)
        << node;
  }
}

TEST(OnnxOps, FormulasThatCancelKeepTheirValueAndAcceptThePlainOne) {
  const OnnxResult elu("float x = {-1.0e-10}", "y = Elu(x)");
  EXPECT_NEAR(elu.first(), -1e-10, 1e-16);
  EXPECT_TRUE(elu.Accepts({0}));
  EXPECT_FALSE(elu.Accepts({-1e-4}));
  const OnnxResult softplus("float x = {-30}", "y = Softplus(x)");
  EXPECT_NEAR(softplus.first(), std::exp(-30), 1e-19);
  EXPECT_TRUE(softplus.Accepts({0}));
  const OnnxResult logarithm("float[2] x = {0, -30}", "y = LogSoftmax(x)");
  EXPECT_NEAR(logarithm.first(), -std::exp(-30), 1e-19);
  EXPECT_TRUE(logarithm.Accepts({0, -30}));
  EXPECT_FALSE(logarithm.Accepts({-1e-4, -30}));
}

TEST(OnnxOps, AVarianceInOnePassNeedsItsAllowance) {
  const std::string constants =
      "float[3] x = {5000, 5002, 5004}, float[3] w = {1, 1, 1}";
  const std::string node = "y = LayerNormalization(x, w)";
  const OnnxResult plain(constants, node);
  EXPECT_NEAR(plain.first(), -std::sqrt(1.5), 1e-5);
  EXPECT_FALSE(plain.Accepts({-1, 0, 1}));
  EXPECT_TRUE(OnnxResult(constants, node, {onnx_ops::kOnePassVariance})
                  .Accepts({-1, 0, 1}));
}

TEST(OnnxOps, SmallResultsAreNotZero) {
  EXPECT_FALSE(OnnxResult("float x = {1.0e-7}", "y = Tanh(x)").Accepts({0}));
  EXPECT_FALSE(OnnxResult("float x = {1.0e-7}", "y = Erf(x)").Accepts({0}));
  EXPECT_FALSE(
      OnnxResult("float[2] x = {0, -20}", "y = Softmax(x)").Accepts({1, 0}));
}

TEST(OnnxOps, TanhMayUnderflowOnTheWay) {
  EXPECT_TRUE(OnnxResult("float x = {1.3264034e-38}", "y = Tanh(x)")
                  .Accepts({1.3264087e-38}));
}

TEST(OnnxOps, ATableMayBeOneStepOffOnlyUnderItsAllowance) {
  const std::string constants =
      "uint8[2] x = {7, 7}, float s = {0.125}, uint8 z = {0}";
  const std::string node =
      "y = com.microsoft.QLinearSoftmax<opset = 13>(x, s, z, s, z)";
  EXPECT_FALSE(OnnxResult(constants, node).Accepts({3, 4}));
  const OnnxResult lenient(constants, node, {onnx_ops::kSoftmaxTable});
  EXPECT_TRUE(lenient.Accepts({3, 4}));
  EXPECT_FALSE(lenient.Accepts({2, 4}));
}

TEST(OnnxOps, OperandsAndAttributesKeepTheirPrecision) {
  EXPECT_EQ(
      OnHalves("float wide = {-1}, int64 e = {2049}", "y = Pow(x, e)").first(),
      -1);
  EXPECT_TRUE(OnnxResult("int32[2] x = {0, -1}, int64 e = {4294967296}",
                         "y = Pow(x, e)")
                  .IsExactly({0, 1}));
  EXPECT_EQ(
      OnHalves("float wide = {-0.125}", "y = LeakyRelu<alpha = 131072.0>(x)")
          .first(),
      -16384);
  EXPECT_TRUE(OnHalves("float[1,1] wide = {2048}, float[1] one = {1}, "
                       "float[1] zero = {0}, float[1] mean = {2048.5}",
                       "y = BatchNormalization<epsilon = 0.0>(x, one, zero, "
                       "mean, one)")
                  .Accepts({-0.5}));
}

TEST(OnnxOps, TakeEveryIntegerTypeThatOnnxLists) {
  EXPECT_TRUE(
      OnnxResult("int32[2] x = {-3, -4}", "y = ReduceMean(x)").IsExactly({-3}));
  EXPECT_EQ(OnnxResult("int64[2] x = {2, 3}", "y = ReduceL2(x)").first(), 3);
  EXPECT_TRUE(
      OnnxResult("uint8[2] x = {0, 9}", "y = Sign(x)").IsExactly({0, 1}));
  EXPECT_TRUE(
      OnnxResult("int32[2] x = {-2, 3}, int32 s = {4}", "y = PRelu(x, s)")
          .IsExactly({-8, 3}));
  EXPECT_TRUE(OnnxResult("int32[1,2] x = {1, 2}",
                         "y = Gemm<transB = 1, alpha = 0.5>(x, x)")
                  .IsExactly({2}));
  EXPECT_THAT(OnnxResult("int32[2] x = {5, -7}, float s = {2}, int8 z = {0}",
                         "y = QuantizeLinear(x, s, z)")
                  .values(),
              ElementsAre(2, -4));
}

TEST(OnnxOps, AReductionOverNoAxesDoesItsOtherSteps) {
  const auto reduce = [](const std::string& op) {
    return OnnxResult("float[2] x = {-2, 3}",
                      "y = " + op + "<noop_with_empty_axes = 1>(x)");
  };
  EXPECT_TRUE(reduce("ReduceL1").IsExactly({2, 3}));
  EXPECT_TRUE(reduce("ReduceSumSquare").IsExactly({4, 9}));
}

TEST(OnnxOps, PadCropsFirstAndThenFollowsNumPy) {
  const auto pad = [](const std::string& mode, const std::string& pads) {
    return OnnxResult("float[3] x = {1, 2, 3}, int64[2] p = {" + pads + "}",
                      "y = Pad<mode = \"" + mode + "\">(x, p)");
  };
  EXPECT_TRUE(pad("wrap", "-1, 3").IsExactly({2, 3, 2, 3, 2}));
  EXPECT_TRUE(pad("reflect", "0, 4").IsExactly({1, 2, 3, 2, 1, 2, 3}));
  EXPECT_TRUE(pad("constant", "-4, 3").IsExactly({0, 0}));
}

TEST(OnnxOps, ABackwardSliceClampsBothEnds) {
  const auto slice = [](const std::string& start, const std::string& end) {
    return OnnxResult(
               absl::StrCat("float[3] x = {1, 2, 3}, int64[1] a = {", start,
                            "}, int64[1] b = {", end,
                            "}, int64[1] axes = {0}, int64[1] steps = {-1}"),
               "y = Slice(x, a, b, axes, steps)")
        .values();
  };
  EXPECT_THAT(slice("1", "9223372036854775807"), IsEmpty());
  EXPECT_THAT(slice("-8", "-9"), ElementsAre(1));
}

TEST(OnnxOps, SamePaddingLeavesOpenOnlyWhereSpareElementsLie) {
  const auto convolve = [](int stride) {
    return OnnxResult(
        "float[1,1,6] x = {1, 2, 3, 4, 5, 6}, float[1,1,1] w = {10}",
        absl::StrCat("y = Conv<auto_pad = \"SAME_UPPER\", strides = [", stride,
                     "]>(x, w)"));
  };
  EXPECT_TRUE(convolve(2).IsExactly({10, 30, 50}));
  EXPECT_THAT(convolve(3).values(), ElementsAre(10, 40));
  EXPECT_TRUE(convolve(3).Accepts({20, 50}));
  EXPECT_FALSE(convolve(3).Accepts({30, 60}));
}

TEST(OnnxOps, CeilModeGivesAWindowThatIsLargerThanTheInput) {
  EXPECT_EQ(OnnxResult("float[1,1,2] x = {1, 5}",
                       "y = AveragePool<kernel_shape = [4], strides = [3], "
                       "ceil_mode = 1>(x)")
                .first(),
            3);
}

TEST(OnnxOps, DropoutDropsOnlyInTraining) {
  const auto drop = [](const std::string& outputs, const std::string& mode) {
    return OnnxResult(
        "float[1] x = {3}, float r = {0.75}, bool t = {" + mode + "}",
        outputs + " = Dropout(x, r, t)");
  };
  EXPECT_TRUE(drop("kept, y", "0").IsExactly({1}));
  EXPECT_TRUE(drop("y", "0").IsExactly({3}));
  EXPECT_TRUE(drop("y", "1").Accepts({0}));
  EXPECT_TRUE(drop("y", "1").Accepts({12}));
  EXPECT_FALSE(drop("y", "1").Accepts({-3}));
}

TEST(OnnxOps, DropoutNeedsARatioBelowOneOnlyInTraining) {
  const auto excuses = [](const std::string& ratio, const std::string& mode) {
    return OnnxResult("float[1] x = {3}, float r = {" + ratio +
                          "}, bool t = {" + mode + "}",
                      "y = Dropout(x, r, t)")
        .excuses(0);
  };
  for (const char* ratio : {"-0.5", "1", "2"}) {
    EXPECT_TRUE(excuses(ratio, "1") & kUnspecified) << ratio;
    EXPECT_EQ(excuses(ratio, "0"), 0) << ratio;
  }
  EXPECT_EQ(excuses("0", "1"), 0);
}

OnnxResult Resized(const std::string& attributes, const std::string& scale) {
  return {"float[4] x = {0, 10, 20, 30}, float[1] s = {" + scale + "}",
          "y = Resize<" + attributes + ">(x, , s)"};
}

TEST(OnnxOps, ANearestNeighbourAtATieIsOneOfTwo) {
  // The positions are -1/6, 1/2, 7/6, 11/6, 5/2 and 19/6.
  const OnnxResult y = Resized("mode = \"nearest\"", "1.5");
  EXPECT_THAT(y.values(), ElementsAre(0, 0, 10, 20, 20, 30));
  EXPECT_TRUE(y.Accepts({0, 10, 10, 20, 30, 30}));
  EXPECT_FALSE(y.Accepts({0, 20, 10, 20, 30, 30}));
}

TEST(OnnxOps, CornersAlignToTheWholeLengthOrToTheExactOne) {
  const OnnxResult y = Resized(
      R"(mode = "linear", coordinate_transformation_mode = "align_corners")",
      "0.625");
  EXPECT_THAT(y.values(), ElementsAre(0, 30));
  EXPECT_TRUE(y.Accepts({0, 20}));
  EXPECT_FALSE(y.Accepts({0, 10}));
}

TEST(OnnxOps, AnInfinityExcusesOnlyTheResultsThatItReaches) {
  const std::string constants =
      "float[4] top = {1, 2, 3, 1}, float[4] bottom = {1, 1, 1, 0}, "
      "float[1] s = {2}";
  const auto of_infinity = [&](const std::string& node) {
    return OnnxResult(constants, "x = Div(top, bottom) " + node);
  };
  const OnnxResult resized =
      of_infinity("y = Resize<mode = \"linear\">(x, , s)");
  EXPECT_EQ(resized.values()[1], 1.25);
  EXPECT_EQ(resized.excuses(1), 0);
  EXPECT_EQ(of_infinity("y = Clip(x)").values()[3], FormatOf(DType::kF32).max);
}

TEST(OnnxOps, QuantizationFollowsItsFormulaForAnyScale) {
  EXPECT_TRUE(
      OnnxResult("int8 x = {5}, float s = {-2}", "y = DequantizeLinear(x, s)")
          .IsExactly({-10}));
}

TEST(OnnxOps, TheLargestFloatsSaturateWhenQuantized) {
  const OnnxResult result(
      "float[3] x = {3.4028234e38, -3.4028234e38, 4}, float s = {1}, "
      "uint8 z = {3}",
      "y = QuantizeLinear(x, s, z)");
  EXPECT_THAT(result.values(), ::testing::ElementsAre(255, 0, 7));
  EXPECT_FALSE(result.Accepts({3, 0, 7}));
  EXPECT_FALSE(result.Accepts({255, 3, 7}));
}

TEST(OnnxOps, AScaleOfZeroGivesZeroWhateverWasQuantized) {
  const OnnxResult result("float[2] x = {0, -3}, float s = {0}, int8 z = {0}",
                          "q = QuantizeLinear(x, s, z) "
                          "y = DequantizeLinear(q, s, z)");
  EXPECT_EQ(result.excuses(0) & kOpen, 0);
  EXPECT_TRUE(result.Accepts({0, -0.0}));
  EXPECT_FALSE(result.Accepts({1, 0}));
}

TEST(OnnxOps, AnOldClipWhoseBoundsCrossGivesEither) {
  const OnnxResult result("float x = {5}", "y = Clip<min = 1.0, max = 0.0>(x)",
                          {}, /*opset=*/9);
  EXPECT_TRUE(result.Accepts({0}));
  EXPECT_TRUE(result.Accepts({1}));
  EXPECT_FALSE(result.Accepts({5}));
}

TEST(OnnxOps, OnlyZeroIsAZeroPointOfInt32) {
  const OnnxResult result(
      "int32[2] x = {5, 5}, float[2] s = {2, 2}, int32[2] z = {0, 1}",
      "y = DequantizeLinear<axis = 0>(x, s, z)");
  EXPECT_THAT(result.values(), ::testing::ElementsAre(10, 8));
  EXPECT_EQ(result.excuses(0), 0);
  EXPECT_EQ(result.excuses(1), kUnspecified);
}

TEST(OnnxOps, AQuantizedSumMayWrapOnlyBeyond32Bits) {
  const auto convolve = [](const std::string& bias) {
    return OnnxResult(
        "uint8[1,1,1] x = {100}, float s = {1}, uint8 z = {0}, int32[1] b = {" +
            bias + "}",
        "y = QLinearConv(x, s, z, x, s, z, s, z, b)");
  };
  EXPECT_FALSE(convolve("2000000000").Accepts({0}));
  EXPECT_TRUE(convolve("2147483647").Accepts({0}));
  EXPECT_TRUE(convolve("2147483647").Accepts({255}));
}

TEST(OnnxOps, OnlyOpsThatIndexOrDivideMayStop) {
  std::vector<absl::string_view> names;
  for (const Op& op : Ops().ops()) {
    if (op.schema != nullptr && op.may_stop) names.push_back(op.name);
  }
  EXPECT_THAT(names, ::testing::IsSupersetOf({"Div", "Gather", "Mod", "Pow",
                                              "ReduceMean", "ScatterND"}));
  for (const char* name : {"Add", "Cast", "Conv", "Reshape", "TopK"})
    EXPECT_FALSE(Ops().Find(name)->may_stop) << name;
}

}  // namespace
}  // namespace misfold
