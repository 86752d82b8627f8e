// A pool of 8 bits after padding with the lowest number.
func.func @main(%arg0: tensor<1x3x3x1xi8>) -> tensor<1x2x3x1xi8> {
  %0 = "tosa.const_shape"() <{values = dense<[0, 0, 1, 0, 0, 1, 0, 0]> : tensor<8xindex>}> : () -> !tosa.shape<8>
  %1 = "tosa.const"() <{values = dense<-128> : tensor<1xi8>}> : () -> tensor<1xi8>
  %2 = "tosa.pad"(%arg0, %0, %1) : (tensor<1x3x3x1xi8>, !tosa.shape<8>, tensor<1xi8>) -> tensor<1x4x4x1xi8>
  %3 = "tosa.max_pool2d"(%2) <{kernel = array<i64: 3, 2>, stride = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>}> : (tensor<1x4x4x1xi8>) -> tensor<1x2x3x1xi8>
  return %3 : tensor<1x2x3x1xi8>
}
