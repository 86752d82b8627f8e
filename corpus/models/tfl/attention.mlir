// Scaled scores, a softmax that is spelled out, and the weighted values.
func.func @main(%arg0: tensor<1x2x3xf32>, %arg1: tensor<1x2x3xf32>, %arg2: tensor<1x2x3xf32>) -> tensor<1x2x3xf32> {
  %0 = "tfl.pseudo_const"() <{value = dense<[0, 2, 1]> : tensor<3xi32>}> : () -> tensor<3xi32>
  %1 = "tfl.transpose"(%arg1, %0) : (tensor<1x2x3xf32>, tensor<3xi32>) -> tensor<1x3x2xf32>
  %2 = "tfl.batch_matmul"(%arg0, %1) <{adj_x = false, adj_y = false}> : (tensor<1x2x3xf32>, tensor<1x3x2xf32>) -> tensor<1x2x2xf32>
  %3 = "tfl.pseudo_const"() <{value = dense<8.0> : tensor<f32>}> : () -> tensor<f32>
  %4 = "tfl.div"(%2, %3) <{fused_activation_function = "NONE"}> : (tensor<1x2x2xf32>, tensor<f32>) -> tensor<1x2x2xf32>
  %5 = "tfl.pseudo_const"() <{value = dense<2> : tensor<1xi32>}> : () -> tensor<1xi32>
  %6 = "tfl.reduce_max"(%4, %5) <{keep_dims = true}> : (tensor<1x2x2xf32>, tensor<1xi32>) -> tensor<1x2x1xf32>
  %7 = "tfl.sub"(%4, %6) <{fused_activation_function = "NONE"}> : (tensor<1x2x2xf32>, tensor<1x2x1xf32>) -> tensor<1x2x2xf32>
  %8 = "tfl.exp"(%7) : (tensor<1x2x2xf32>) -> tensor<1x2x2xf32>
  %9 = "tfl.pseudo_const"() <{value = dense<2> : tensor<1xi32>}> : () -> tensor<1xi32>
  %10 = "tfl.sum"(%8, %9) <{keep_dims = true}> : (tensor<1x2x2xf32>, tensor<1xi32>) -> tensor<1x2x1xf32>
  %11 = "tfl.div"(%8, %10) <{fused_activation_function = "NONE"}> : (tensor<1x2x2xf32>, tensor<1x2x1xf32>) -> tensor<1x2x2xf32>
  %12 = "tfl.batch_matmul"(%11, %arg2) <{adj_x = false, adj_y = false}> : (tensor<1x2x2xf32>, tensor<1x2x3xf32>) -> tensor<1x2x3xf32>
  return %12 : tensor<1x2x3xf32>
}
