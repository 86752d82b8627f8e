// Constant weights are inverted and put into another layout.
func.func @main() -> tensor<6xf32> {
  %0 = "tosa.const"() <{values = dense<[[1.0, 2.0, 4.0], [-8.0, 0.5, 16.0]]> : tensor<2x3xf32>}> : () -> tensor<2x3xf32>
  %1 = "tosa.reciprocal"(%0) : (tensor<2x3xf32>) -> tensor<2x3xf32>
  %2 = "tosa.transpose"(%1) <{perms = array<i32: 1, 0>}> : (tensor<2x3xf32>) -> tensor<3x2xf32>
  %3 = "tosa.const_shape"() <{values = dense<6> : tensor<1xindex>}> : () -> !tosa.shape<1>
  %4 = "tosa.reshape"(%2, %3) : (tensor<3x2xf32>, !tosa.shape<1>) -> tensor<6xf32>
  return %4 : tensor<6xf32>
}
