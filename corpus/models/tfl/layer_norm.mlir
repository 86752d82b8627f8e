// A layer normalization, spelled out.
func.func @main(%arg0: tensor<2x4xf32>) -> tensor<2x4xf32> {
  %0 = "tfl.pseudo_const"() <{value = dense<1> : tensor<1xi32>}> : () -> tensor<1xi32>
  %1 = "tfl.sum"(%arg0, %0) <{keep_dims = true}> : (tensor<2x4xf32>, tensor<1xi32>) -> tensor<2x1xf32>
  %2 = "tfl.pseudo_const"() <{value = dense<0.25> : tensor<f32>}> : () -> tensor<f32>
  %3 = "tfl.mul"(%1, %2) <{fused_activation_function = "NONE"}> : (tensor<2x1xf32>, tensor<f32>) -> tensor<2x1xf32>
  %4 = "tfl.sub"(%arg0, %3) <{fused_activation_function = "NONE"}> : (tensor<2x4xf32>, tensor<2x1xf32>) -> tensor<2x4xf32>
  %5 = "tfl.pseudo_const"() <{value = dense<2.0> : tensor<f32>}> : () -> tensor<f32>
  %6 = "tfl.pow"(%4, %5) : (tensor<2x4xf32>, tensor<f32>) -> tensor<2x4xf32>
  %7 = "tfl.pseudo_const"() <{value = dense<1> : tensor<1xi32>}> : () -> tensor<1xi32>
  %8 = "tfl.mean"(%6, %7) <{keep_dims = true}> : (tensor<2x4xf32>, tensor<1xi32>) -> tensor<2x1xf32>
  %9 = "tfl.pseudo_const"() <{value = dense<0.001> : tensor<f32>}> : () -> tensor<f32>
  %10 = "tfl.add"(%8, %9) <{fused_activation_function = "NONE"}> : (tensor<2x1xf32>, tensor<f32>) -> tensor<2x1xf32>
  %11 = "tfl.sqrt"(%10) : (tensor<2x1xf32>) -> tensor<2x1xf32>
  %12 = "tfl.div"(%4, %11) <{fused_activation_function = "NONE"}> : (tensor<2x4xf32>, tensor<2x1xf32>) -> tensor<2x4xf32>
  return %12 : tensor<2x4xf32>
}
