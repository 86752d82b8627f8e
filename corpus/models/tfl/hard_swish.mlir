// MobileNetV3's activation, spelled out.
func.func @main(%arg0: tensor<2x3xf32>) -> tensor<2x3xf32> {
  %0 = "tfl.pseudo_const"() <{value = dense<3.0> : tensor<f32>}> : () -> tensor<f32>
  %1 = "tfl.add"(%arg0, %0) <{fused_activation_function = "RELU6"}> : (tensor<2x3xf32>, tensor<f32>) -> tensor<2x3xf32>
  %2 = "tfl.mul"(%arg0, %1) <{fused_activation_function = "NONE"}> : (tensor<2x3xf32>, tensor<2x3xf32>) -> tensor<2x3xf32>
  %3 = "tfl.pseudo_const"() <{value = dense<0.16666667> : tensor<f32>}> : () -> tensor<f32>
  %4 = "tfl.mul"(%2, %3) <{fused_activation_function = "NONE"}> : (tensor<2x3xf32>, tensor<f32>) -> tensor<2x3xf32>
  return %4 : tensor<2x3xf32>
}
