// A filled constant is moved about.
func.func @main() -> tensor<4x2xf32> {
  %0 = "tosa.const"() <{values = dense<2.0> : tensor<2x3xf32>}> : () -> tensor<2x3xf32>
  %1 = "tosa.reverse"(%0) <{axis = 1 : i32}> : (tensor<2x3xf32>) -> tensor<2x3xf32>
  %2 = "tosa.const_shape"() <{values = dense<[0, 1]> : tensor<2xindex>}> : () -> !tosa.shape<2>
  %3 = "tosa.const_shape"() <{values = dense<2> : tensor<2xindex>}> : () -> !tosa.shape<2>
  %4 = "tosa.slice"(%1, %2, %3) : (tensor<2x3xf32>, !tosa.shape<2>, !tosa.shape<2>) -> tensor<2x2xf32>
  %5 = "tosa.const_shape"() <{values = dense<[2, 1]> : tensor<2xindex>}> : () -> !tosa.shape<2>
  %6 = "tosa.tile"(%4, %5) : (tensor<2x2xf32>, !tosa.shape<2>) -> tensor<4x2xf32>
  return %6 : tensor<4x2xf32>
}
