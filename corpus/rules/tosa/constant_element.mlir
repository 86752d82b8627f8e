// One element is taken from a constant table.
func.func @main() -> tensor<1x1xi32> {
  %0 = "tosa.const"() <{values = dense<[[1, 2, 3], [4, 5, 6]]> : tensor<2x3xi32>}> : () -> tensor<2x3xi32>
  %1 = "tosa.const_shape"() <{values = dense<1> : tensor<2xindex>}> : () -> !tosa.shape<2>
  %2 = "tosa.tile"(%0, %1) : (tensor<2x3xi32>, !tosa.shape<2>) -> tensor<2x3xi32>
  %3 = "tosa.const_shape"() <{values = dense<1> : tensor<2xindex>}> : () -> !tosa.shape<2>
  %4 = "tosa.const_shape"() <{values = dense<1> : tensor<2xindex>}> : () -> !tosa.shape<2>
  %5 = "tosa.slice"(%2, %3, %4) : (tensor<2x3xi32>, !tosa.shape<2>, !tosa.shape<2>) -> tensor<1x1xi32>
  return %5 : tensor<1x1xi32>
}
