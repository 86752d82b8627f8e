// A power of two becomes a square, and a divided sum a mean.
func.func @main(%arg0: tensor<2x4xf32>, %arg1: tensor<2x4xf32>) -> tensor<2x1xf32> {
  %0 = "tfl.sub"(%arg0, %arg1) <{fused_activation_function = "NONE"}> : (tensor<2x4xf32>, tensor<2x4xf32>) -> tensor<2x4xf32>
  %1 = "tfl.pseudo_const"() <{value = dense<2.0> : tensor<f32>}> : () -> tensor<f32>
  %2 = "tfl.pow"(%0, %1) : (tensor<2x4xf32>, tensor<f32>) -> tensor<2x4xf32>
  %3 = "tfl.pseudo_const"() <{value = dense<[1]> : tensor<1xi32>}> : () -> tensor<1xi32>
  %4 = "tfl.sum"(%2, %3) <{keep_dims = true}> : (tensor<2x4xf32>, tensor<1xi32>) -> tensor<2x1xf32>
  %5 = "tfl.pseudo_const"() <{value = dense<0.25> : tensor<f32>}> : () -> tensor<f32>
  %6 = "tfl.mul"(%4, %5) <{fused_activation_function = "NONE"}> : (tensor<2x1xf32>, tensor<f32>) -> tensor<2x1xf32>
  return %6 : tensor<2x1xf32>
}
