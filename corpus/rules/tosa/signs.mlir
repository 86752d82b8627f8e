// Negations and absolute values in a row.
func.func @main(%arg0: tensor<4xi32>) -> tensor<4xi32> {
  %0 = "tosa.const"() <{values = dense<0> : tensor<1xi32>}> : () -> tensor<1xi32>
  %1 = "tosa.const"() <{values = dense<0> : tensor<1xi32>}> : () -> tensor<1xi32>
  %2 = "tosa.negate"(%arg0, %0, %1) : (tensor<4xi32>, tensor<1xi32>, tensor<1xi32>) -> tensor<4xi32>
  %3 = "tosa.const"() <{values = dense<0> : tensor<1xi32>}> : () -> tensor<1xi32>
  %4 = "tosa.const"() <{values = dense<0> : tensor<1xi32>}> : () -> tensor<1xi32>
  %5 = "tosa.negate"(%2, %3, %4) : (tensor<4xi32>, tensor<1xi32>, tensor<1xi32>) -> tensor<4xi32>
  %6 = "tosa.abs"(%5) : (tensor<4xi32>) -> tensor<4xi32>
  %7 = "tosa.abs"(%6) : (tensor<4xi32>) -> tensor<4xi32>
  return %7 : tensor<4xi32>
}
