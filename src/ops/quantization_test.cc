// Quantized and fused ops, by real = scale * (step - zero_point).

#include "testing/op_cases.h"

namespace misfold {
namespace {

TEST(Quantization, Values) {
  ExpectValues({
      {"QuantizeSaturatesAndRoundsAnExactTieToEven",
       "x = f32[4] parameter(0) "
       "y = s8[4] quantize(x), scale={0.5}, zero_point={3}",
       "[5, -128, 127, 3]", "[[1, -100, 100, 0.25]]"},
      {"DequantizePerAxis",
       "x = u8[2] parameter(0) "
       "y = f32[2] dequantize(x), scale={0.5,2}, zero_point={128,1}, "
       "    dimensions={0}",
       "[-64, 6]", "[[0, 4]]"},
      {"Requantize",
       "x = u8[2] parameter(0) "
       "y = s8[2] requantize(x), scale={2}, zero_point={1}, "
       "    output_scale={1}, output_zero_point={-2}",
       "[-4, 127]", "[[0, 200]]"},
      {"ActivationFollowsArithmetic",
       "x = s32[3] parameter(0) "
       "y = s32[3] scalar-op(x), kind=subtract, scalar=4, reverse=true, "
       "    activation=relu6",
       "[6, 2, 0]", "[[-3,2,7]]"},
      {"ZeroPointIsAddedAfterRounding",
       "x = f32[2] constant({0.5,1.5}) "
       "y = u8[2] quantize(x), scale={1}, zero_point={1}",
       "[1, 3]"},
      {"QuantizeAlongTheLastAxis",
       "x = f32[2,2] constant({{2,2},{-4,8}}) "
       "y = s8[2,2] quantize(x), scale={0.5,2}, zero_point={0,10}, "
       "    dimensions={1}",
       "[[4, 11], [-8, 14]]"},
      {"DifferenceIsNotTakenInTheQuantizedType",
       "x = s8[1] constant({-128}) "
       "y = f32[1] dequantize(x), scale={1}, zero_point={127}",
       "[-255]"},
      {"OperandsWidenFirst",
       "x = s8[2] constant({100,-100}) "
       "w = s8[] constant(100) "
       "y = s32[2] binary-op(x, w), kind=add, activation=relu",
       "[200, 0]"},
  });
}

TEST(Quantization, ShapeErrors) {
  ExpectRefusals(
      "f = f32[2] parameter(0) "
      "x = s32[2] parameter(1) "
      "w = s32[3] parameter(2) ",
      {
          {"s32[2] quantize(f), scale={1}, zero_point={0}", "not s32"},
          {"u8[2] quantize(f), scale={0}, zero_point={0}",
           "positive, normal f32"},
          {"u8[2] quantize(f), scale={1}, zero_point={-1}",
           "zero point -1 is out of range"},
          {"u8[2] quantize(f), scale={1}, zero_point={0}, dimensions={0}",
           "it needs 2 scale(s)"},
          {"s8[2] binary-op(x, x), kind=add", "s32 does not widen to s8"},
          {"s32[2] binary-op(x, w), kind=add", "must have one size"},
      });
}

}  // namespace
}  // namespace misfold
