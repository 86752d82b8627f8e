// A cache grows twice, and a part is read.
func.func @main(%arg0: tensor<2x2xf32>, %arg1: tensor<2x3xf32>, %arg2: tensor<2x1xf32>) -> tensor<2x2xf32> {
  %0 = "tosa.concat"(%arg0, %arg1) <{axis = 1 : i32}> : (tensor<2x2xf32>, tensor<2x3xf32>) -> tensor<2x5xf32>
  %1 = "tosa.concat"(%0, %arg2) <{axis = 1 : i32}> : (tensor<2x5xf32>, tensor<2x1xf32>) -> tensor<2x6xf32>
  %2 = "tosa.const_shape"() <{values = dense<[0, 3]> : tensor<2xindex>}> : () -> !tosa.shape<2>
  %3 = "tosa.const_shape"() <{values = dense<2> : tensor<2xindex>}> : () -> !tosa.shape<2>
  %4 = "tosa.slice"(%1, %2, %3) : (tensor<2x6xf32>, !tosa.shape<2>, !tosa.shape<2>) -> tensor<2x2xf32>
  return %4 : tensor<2x2xf32>
}
