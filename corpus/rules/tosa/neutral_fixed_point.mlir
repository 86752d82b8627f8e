// A fixed-point factor of one, and a divisor of one.
func.func @main(%arg0: tensor<2x3xi32>) -> tensor<2x3xi32> {
  %0 = "tosa.const"() <{values = dense<4> : tensor<1x1xi32>}> : () -> tensor<1x1xi32>
  %1 = "tosa.const"() <{values = dense<1> : tensor<1x1xi32>}> : () -> tensor<1x1xi32>
  %2 = "tosa.const"() <{values = dense<2> : tensor<1xi8>}> : () -> tensor<1xi8>
  %3 = "tosa.mul"(%arg0, %0, %2) : (tensor<2x3xi32>, tensor<1x1xi32>, tensor<1xi8>) -> tensor<2x3xi32>
  %4 = "tosa.intdiv"(%3, %1) : (tensor<2x3xi32>, tensor<1x1xi32>) -> tensor<2x3xi32>
  return %4 : tensor<2x3xi32>
}
