// Heads are split off and moved, in two steps each.
func.func @main(%arg0: tensor<2x1x6xf32>) -> tensor<1x2x3x2xf32> {
  %0 = "tosa.const_shape"() <{values = dense<[2, 6]> : tensor<2xindex>}> : () -> !tosa.shape<2>
  %1 = "tosa.reshape"(%arg0, %0) : (tensor<2x1x6xf32>, !tosa.shape<2>) -> tensor<2x6xf32>
  %2 = "tosa.const_shape"() <{values = dense<[2, 1, 2, 3]> : tensor<4xindex>}> : () -> !tosa.shape<4>
  %3 = "tosa.reshape"(%1, %2) : (tensor<2x6xf32>, !tosa.shape<4>) -> tensor<2x1x2x3xf32>
  %4 = "tosa.transpose"(%3) <{perms = array<i32: 1, 0, 2, 3>}> : (tensor<2x1x2x3xf32>) -> tensor<1x2x2x3xf32>
  %5 = "tosa.transpose"(%4) <{perms = array<i32: 0, 2, 3, 1>}> : (tensor<1x2x2x3xf32>) -> tensor<1x2x3x2xf32>
  return %5 : tensor<1x2x3x2xf32>
}
