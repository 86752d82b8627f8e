// A bias and an activation between changes of layout.
func.func @main(%arg0: tensor<1x2x3x2xf32>) -> tensor<1x2x3x2xf32> {
  %0 = "tosa.const"() <{values = dense<[1.0, -2.0]> : tensor<2xf32>}> : () -> tensor<2xf32>
  %1 = "tosa.transpose"(%arg0) <{perms = array<i32: 0, 3, 1, 2>}> : (tensor<1x2x3x2xf32>) -> tensor<1x2x2x3xf32>
  %2 = "tosa.const_shape"() <{values = dense<[1, 2, 1, 1]> : tensor<4xindex>}> : () -> !tosa.shape<4>
  %3 = "tosa.reshape"(%0, %2) : (tensor<2xf32>, !tosa.shape<4>) -> tensor<1x2x1x1xf32>
  %4 = "tosa.add"(%1, %3) : (tensor<1x2x2x3xf32>, tensor<1x2x1x1xf32>) -> tensor<1x2x2x3xf32>
  %5 = "tosa.clamp"(%4) <{min_val = 0.0 : f32, max_val = 6.0 : f32}> : (tensor<1x2x2x3xf32>) -> tensor<1x2x2x3xf32>
  %6 = "tosa.transpose"(%5) <{perms = array<i32: 0, 2, 3, 1>}> : (tensor<1x2x2x3xf32>) -> tensor<1x2x3x2xf32>
  return %6 : tensor<1x2x3x2xf32>
}
