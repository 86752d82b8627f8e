// A strided transposed convolution, as in a decoder.
func.func @main(%arg0: tensor<1x2x2x1xf32>, %arg1: tensor<2x3x2x1xf32>) -> tensor<1x5x4x2xf32> {
  %0 = "tosa.const"() <{values = dense<[1.0, 2.0]> : tensor<2xf32>}> : () -> tensor<2xf32>
  %1 = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  %2 = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  %3 = "tosa.transpose_conv2d"(%arg0, %arg1, %0, %1, %2) <{out_pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 2, 2>, acc_type = f32}> : (tensor<1x2x2x1xf32>, tensor<2x3x2x1xf32>, tensor<2xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x5x4x2xf32>
  return %3 : tensor<1x5x4x2xf32>
}
