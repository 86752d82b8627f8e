// Constant masks are reduced.
func.func @main() -> tensor<1x1xi1> {
  %0 = "tosa.const"() <{values = dense<[[true, false, true], [true, true, true]]> : tensor<2x3xi1>}> : () -> tensor<2x3xi1>
  %1 = "tosa.reduce_all"(%0) <{axis = 1 : i32}> : (tensor<2x3xi1>) -> tensor<2x1xi1>
  %2 = "tosa.reduce_any"(%1) <{axis = 0 : i32}> : (tensor<2x1xi1>) -> tensor<1x1xi1>
  return %2 : tensor<1x1xi1>
}
