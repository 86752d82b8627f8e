// Sums and extremes of constant weights, as zero points need them.
func.func @main() -> tensor<1x1x1xi32> {
  %0 = "tosa.const"() <{values = dense<[[[1, 2, -3], [4, 5, 6]], [[7, -8, 9], [10, 11, 12]]]> : tensor<2x2x3xi32>}> : () -> tensor<2x2x3xi32>
  %1 = "tosa.reduce_sum"(%0) <{axis = 1 : i32}> : (tensor<2x2x3xi32>) -> tensor<2x1x3xi32>
  %2 = "tosa.reduce_max"(%1) <{axis = 0 : i32}> : (tensor<2x1x3xi32>) -> tensor<1x1x3xi32>
  %3 = "tosa.reduce_min"(%2) <{axis = 2 : i32}> : (tensor<1x1x3xi32>) -> tensor<1x1x1xi32>
  return %3 : tensor<1x1x1xi32>
}
