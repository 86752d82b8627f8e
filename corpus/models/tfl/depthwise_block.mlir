// A depthwise convolution with a scale for each channel, and a global average.
func.func @main(%arg0: tensor<1x3x3x2xf32>) -> tensor<1x2xf32> {
  %0 = "tfl.pseudo_const"() <{value = dense<[[[[1.0, 2.0], [-1.0, 3.0]], [[2.0, -2.0], [4.0, 1.0]]]]> : tensor<1x2x2x2xf32>}> : () -> tensor<1x2x2x2xf32>
  %1 = "tfl.pseudo_const"() <{value = dense<[1.0, -3.0]> : tensor<2xf32>}> : () -> tensor<2xf32>
  %2 = "tfl.depthwise_conv_2d"(%arg0, %0, %1) <{padding = "SAME", stride_h = 1 : i32, stride_w = 1 : i32, fused_activation_function = "NONE", dilation_h_factor = 1 : i32, dilation_w_factor = 1 : i32, depth_multiplier = 1 : i32}> : (tensor<1x3x3x2xf32>, tensor<1x2x2x2xf32>, tensor<2xf32>) -> tensor<1x3x3x2xf32>
  %3 = "tfl.pseudo_const"() <{value = dense<[0.5, 2.0]> : tensor<2xf32>}> : () -> tensor<2xf32>
  %4 = "tfl.mul"(%2, %3) <{fused_activation_function = "NONE"}> : (tensor<1x3x3x2xf32>, tensor<2xf32>) -> tensor<1x3x3x2xf32>
  %5 = "tfl.relu"(%4) : (tensor<1x3x3x2xf32>) -> tensor<1x3x3x2xf32>
  %6 = "tfl.pseudo_const"() <{value = dense<[1, 2]> : tensor<2xi32>}> : () -> tensor<2xi32>
  %7 = "tfl.mean"(%5, %6) <{keep_dims = false}> : (tensor<1x3x3x2xf32>, tensor<2xi32>) -> tensor<1x2xf32>
  return %7 : tensor<1x2xf32>
}
