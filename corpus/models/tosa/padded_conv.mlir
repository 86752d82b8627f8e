// An image is padded, as a converter spells SAME padding, and then convolved.
func.func @main(%arg0: tensor<1x3x3x2xf32>, %arg1: tensor<2x2x2x2xf32>) -> tensor<1x3x4x2xf32> {
  %0 = "tosa.const"() <{values = dense<[1.0, -2.0]> : tensor<2xf32>}> : () -> tensor<2xf32>
  %1 = "tosa.const_shape"() <{values = dense<[0, 0, 0, 1, 1, 1, 0, 0]> : tensor<8xindex>}> : () -> !tosa.shape<8>
  %2 = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  %3 = "tosa.pad"(%arg0, %1, %2) : (tensor<1x3x3x2xf32>, !tosa.shape<8>, tensor<1xf32>) -> tensor<1x4x5x2xf32>
  %4 = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  %5 = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  %6 = "tosa.conv2d"(%3, %arg1, %0, %4, %5) <{pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>, acc_type = f32, dilation = array<i64: 1, 1>}> : (tensor<1x4x5x2xf32>, tensor<2x2x2x2xf32>, tensor<2xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x3x4x2xf32>
  return %6 : tensor<1x3x4x2xf32>
}
