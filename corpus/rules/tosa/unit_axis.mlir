// Ops along an axis of size one, as in a batch of one.
func.func @main(%arg0: tensor<1x3xf32>) -> tensor<3xi32> {
  %0 = "tosa.reverse"(%arg0) <{axis = 0 : i32}> : (tensor<1x3xf32>) -> tensor<1x3xf32>
  %1 = "tosa.reduce_sum"(%0) <{axis = 0 : i32}> : (tensor<1x3xf32>) -> tensor<1x3xf32>
  %2 = "tosa.reduce_max"(%1) <{axis = 0 : i32}> : (tensor<1x3xf32>) -> tensor<1x3xf32>
  %3 = "tosa.argmax"(%2) <{axis = 0 : i32}> : (tensor<1x3xf32>) -> tensor<3xi32>
  return %3 : tensor<3xi32>
}
