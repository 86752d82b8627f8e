// A constant goes through several types.
func.func @main() -> tensor<2xf32> {
  %0 = "tosa.const"() <{values = dense<3.0> : tensor<2xf32>}> : () -> tensor<2xf32>
  %1 = "tosa.cast"(%0) : (tensor<2xf32>) -> tensor<2xi32>
  %2 = "tosa.cast"(%1) : (tensor<2xi32>) -> tensor<2xi8>
  %3 = "tosa.cast"(%2) : (tensor<2xi8>) -> tensor<2xf16>
  %4 = "tosa.cast"(%3) : (tensor<2xf16>) -> tensor<2xf32>
  return %4 : tensor<2xf32>
}
