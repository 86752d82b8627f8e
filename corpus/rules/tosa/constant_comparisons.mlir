// Constants are compared.
func.func @main() -> (tensor<2xi1>, tensor<2xi1>, tensor<2xi1>) {
  %0 = "tosa.const"() <{values = dense<3> : tensor<2xi32>}> : () -> tensor<2xi32>
  %1 = "tosa.const"() <{values = dense<2> : tensor<1xi32>}> : () -> tensor<1xi32>
  %2 = "tosa.greater"(%0, %1) : (tensor<2xi32>, tensor<1xi32>) -> tensor<2xi1>
  %3 = "tosa.greater_equal"(%0, %1) : (tensor<2xi32>, tensor<1xi32>) -> tensor<2xi1>
  %4 = "tosa.equal"(%0, %1) : (tensor<2xi32>, tensor<1xi32>) -> tensor<2xi1>
  return %2, %3, %4 : tensor<2xi1>, tensor<2xi1>, tensor<2xi1>
}
