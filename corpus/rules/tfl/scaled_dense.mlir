// Scales before and after a dense layer fold into its weights.
func.func @main(%arg0: tensor<2x3xf32>) -> tensor<2x2xf32> {
  %0 = "tfl.pseudo_const"() <{value = dense<[2.0, -1.0, 4.0]> : tensor<3xf32>}> : () -> tensor<3xf32>
  %1 = "tfl.mul"(%arg0, %0) <{fused_activation_function = "NONE"}> : (tensor<2x3xf32>, tensor<3xf32>) -> tensor<2x3xf32>
  %2 = "tfl.pseudo_const"() <{value = dense<[[1.0, 2.0, -1.0], [3.0, -2.0, 4.0]]> : tensor<2x3xf32>}> : () -> tensor<2x3xf32>
  %3 = "tfl.pseudo_const"() <{value = dense<[1.0, -3.0]> : tensor<2xf32>}> : () -> tensor<2xf32>
  %4 = "tfl.fully_connected"(%1, %2, %3) <{fused_activation_function = "NONE", weights_format = "DEFAULT", keep_num_dims = false}> : (tensor<2x3xf32>, tensor<2x3xf32>, tensor<2xf32>) -> tensor<2x2xf32>
  %5 = "tfl.pseudo_const"() <{value = dense<[0.5, 3.0]> : tensor<2xf32>}> : () -> tensor<2xf32>
  %6 = "tfl.mul"(%4, %5) <{fused_activation_function = "NONE"}> : (tensor<2x2xf32>, tensor<2xf32>) -> tensor<2x2xf32>
  return %6 : tensor<2x2xf32>
}
