// A dense layer on normalized features, as a product and a bias.
func.func @main(%arg0: tensor<2x2x3xf32>) -> tensor<2x2x2xf32> {
  %0 = "tfl.pseudo_const"() <{value = dense<2.0> : tensor<f32>}> : () -> tensor<f32>
  %1 = "tfl.add"(%arg0, %0) <{fused_activation_function = "NONE"}> : (tensor<2x2x3xf32>, tensor<f32>) -> tensor<2x2x3xf32>
  %2 = "tfl.pseudo_const"() <{value = dense<[4, 3]> : tensor<2xi32>}> : () -> tensor<2xi32>
  %3 = "tfl.reshape"(%1, %2) : (tensor<2x2x3xf32>, tensor<2xi32>) -> tensor<4x3xf32>
  %4 = "tfl.pseudo_const"() <{value = dense<[[1.0, 2.0, -1.0], [3.0, -2.0, 4.0]]> : tensor<2x3xf32>}> : () -> tensor<2x3xf32>
  %5 = "tfl.no_value"() <{value}> : () -> none
  %6 = "tfl.fully_connected"(%3, %4, %5) <{fused_activation_function = "NONE", weights_format = "DEFAULT", keep_num_dims = false}> : (tensor<4x3xf32>, tensor<2x3xf32>, none) -> tensor<4x2xf32>
  %7 = "tfl.pseudo_const"() <{value = dense<2> : tensor<3xi32>}> : () -> tensor<3xi32>
  %8 = "tfl.reshape"(%6, %7) : (tensor<4x2xf32>, tensor<3xi32>) -> tensor<2x2x2xf32>
  %9 = "tfl.pseudo_const"() <{value = dense<[1.0, -3.0]> : tensor<2xf32>}> : () -> tensor<2xf32>
  %10 = "tfl.add"(%8, %9) <{fused_activation_function = "NONE"}> : (tensor<2x2x2xf32>, tensor<2xf32>) -> tensor<2x2x2xf32>
  %11 = "tfl.pseudo_const"() <{value = dense<0.0> : tensor<f32>}> : () -> tensor<f32>
  %12 = "tfl.maximum"(%10, %11) : (tensor<2x2x2xf32>, tensor<f32>) -> tensor<2x2x2xf32>
  return %12 : tensor<2x2x2xf32>
}
