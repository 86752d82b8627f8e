// A negated mask picks a filler.
func.func @main(%arg0: tensor<2x3xf32>, %arg1: tensor<1x3xi1>) -> tensor<2x3xf32> {
  %0 = "tosa.const"() <{values = dense<-9.0> : tensor<1x1xf32>}> : () -> tensor<1x1xf32>
  %1 = "tosa.logical_not"(%arg1) : (tensor<1x3xi1>) -> tensor<1x3xi1>
  %2 = "tosa.select"(%1, %0, %arg0) : (tensor<1x3xi1>, tensor<1x1xf32>, tensor<2x3xf32>) -> tensor<2x3xf32>
  return %2 : tensor<2x3xf32>
}
