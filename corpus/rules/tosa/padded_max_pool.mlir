// A pool after padding with the lowest number.
func.func @main(%arg0: tensor<1x3x3x1xf32>) -> tensor<1x2x2x1xf32> {
  %0 = "tosa.const_shape"() <{values = dense<[0, 0, 1, 0, 0, 1, 0, 0]> : tensor<8xindex>}> : () -> !tosa.shape<8>
  %1 = "tosa.const"() <{values = dense<-3.4028235e+38> : tensor<1xf32>}> : () -> tensor<1xf32>
  %2 = "tosa.pad"(%arg0, %0, %1) : (tensor<1x3x3x1xf32>, !tosa.shape<8>, tensor<1xf32>) -> tensor<1x4x4x1xf32>
  %3 = "tosa.max_pool2d"(%2) <{kernel = array<i64: 2, 2>, stride = array<i64: 2, 2>, pad = array<i64: 0, 0, 0, 0>}> : (tensor<1x4x4x1xf32>) -> tensor<1x2x2x1xf32>
  return %3 : tensor<1x2x2x1xf32>
}
