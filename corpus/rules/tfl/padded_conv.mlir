// Padding becomes the convolution's own.
func.func @main(%arg0: tensor<1x3x3x1xf32>) -> tensor<1x3x3x1xf32> {
  %0 = "tfl.pseudo_const"() <{value = dense<[[0, 0], [1, 1], [1, 1], [0, 0]]> : tensor<4x2xi32>}> : () -> tensor<4x2xi32>
  %1 = "tfl.pad"(%arg0, %0) : (tensor<1x3x3x1xf32>, tensor<4x2xi32>) -> tensor<1x5x5x1xf32>
  %2 = "tfl.pseudo_const"() <{value = dense<[[[[1.0], [2.0], [-1.0]], [[3.0], [-2.0], [4.0]], [[2.0], [1.0], [-3.0]]]]> : tensor<1x3x3x1xf32>}> : () -> tensor<1x3x3x1xf32>
  %3 = "tfl.pseudo_const"() <{value = dense<1.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  %4 = "tfl.conv_2d"(%1, %2, %3) <{dilation_h_factor = 1 : i32, dilation_w_factor = 1 : i32, fused_activation_function = "NONE", padding = "VALID", stride_h = 1 : i32, stride_w = 1 : i32}> : (tensor<1x5x5x1xf32>, tensor<1x3x3x1xf32>, tensor<1xf32>) -> tensor<1x3x3x1xf32>
  return %4 : tensor<1x3x3x1xf32>
}
