// A padded convolution, with its batch normalization and activation not yet folded in.
func.func @main(%arg0: tensor<1x3x3x2xf32>) -> tensor<1x2x3x2xf32> {
  %0 = "tfl.pseudo_const"() <{value = dense<[[0, 0], [1, 1], [1, 1], [0, 0]]> : tensor<4x2xi32>}> : () -> tensor<4x2xi32>
  %1 = "tfl.pad"(%arg0, %0) : (tensor<1x3x3x2xf32>, tensor<4x2xi32>) -> tensor<1x5x5x2xf32>
  %2 = "tfl.pseudo_const"() <{value = dense<[[[[1.0, 2.0]], [[-1.0, 3.0]]], [[[2.0, -2.0]], [[4.0, 1.0]]]]> : tensor<2x2x1x2xf32>}> : () -> tensor<2x2x1x2xf32>
  %3 = "tfl.pseudo_const"() <{value = dense<[1.0, -3.0]> : tensor<2xf32>}> : () -> tensor<2xf32>
  %4 = "tfl.conv_2d"(%1, %2, %3) <{padding = "VALID", stride_h = 2 : i32, stride_w = 2 : i32, fused_activation_function = "NONE", dilation_h_factor = 1 : i32, dilation_w_factor = 1 : i32}> : (tensor<1x5x5x2xf32>, tensor<2x2x1x2xf32>, tensor<2xf32>) -> tensor<1x2x3x2xf32>
  %5 = "tfl.pseudo_const"() <{value = dense<[0.5, 2.0]> : tensor<2xf32>}> : () -> tensor<2xf32>
  %6 = "tfl.mul"(%4, %5) <{fused_activation_function = "NONE"}> : (tensor<1x2x3x2xf32>, tensor<2xf32>) -> tensor<1x2x3x2xf32>
  %7 = "tfl.pseudo_const"() <{value = dense<[3.0, -1.0]> : tensor<2xf32>}> : () -> tensor<2xf32>
  %8 = "tfl.add"(%6, %7) <{fused_activation_function = "NONE"}> : (tensor<1x2x3x2xf32>, tensor<2xf32>) -> tensor<1x2x3x2xf32>
  %9 = "tfl.relu6"(%8) : (tensor<1x2x3x2xf32>) -> tensor<1x2x3x2xf32>
  return %9 : tensor<1x2x3x2xf32>
}
