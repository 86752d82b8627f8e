// Integer arithmetic on constants, as shapes and scales need.
func.func @main() -> tensor<2xi32> {
  %0 = "tosa.const"() <{values = dense<12> : tensor<2xi32>}> : () -> tensor<2xi32>
  %1 = "tosa.const"() <{values = dense<5> : tensor<2xi32>}> : () -> tensor<2xi32>
  %2 = "tosa.add"(%0, %1) : (tensor<2xi32>, tensor<2xi32>) -> tensor<2xi32>
  %3 = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
  %4 = "tosa.mul"(%2, %1, %3) : (tensor<2xi32>, tensor<2xi32>, tensor<1xi8>) -> tensor<2xi32>
  %5 = "tosa.sub"(%4, %0) : (tensor<2xi32>, tensor<2xi32>) -> tensor<2xi32>
  %6 = "tosa.intdiv"(%5, %1) : (tensor<2xi32>, tensor<2xi32>) -> tensor<2xi32>
  return %6 : tensor<2xi32>
}
