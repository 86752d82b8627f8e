// A quantized depthwise convolution after its padding.
func.func @main(%arg0: tensor<1x3x3x2xi8>, %arg1: tensor<2x2x2x1xi8>) -> tensor<1x3x3x2xi32> {
  %0 = "tosa.const"() <{values = dense<[1, 2]> : tensor<2xi32>}> : () -> tensor<2xi32>
  %1 = "tosa.const_shape"() <{values = dense<[0, 0, 1, 0, 1, 0, 0, 0]> : tensor<8xindex>}> : () -> !tosa.shape<8>
  %2 = "tosa.const"() <{values = dense<-1> : tensor<1xi8>}> : () -> tensor<1xi8>
  %3 = "tosa.pad"(%arg0, %1, %2) : (tensor<1x3x3x2xi8>, !tosa.shape<8>, tensor<1xi8>) -> tensor<1x4x4x2xi8>
  %4 = "tosa.const"() <{values = dense<-1> : tensor<1xi8>}> : () -> tensor<1xi8>
  %5 = "tosa.const"() <{values = dense<1> : tensor<1xi8>}> : () -> tensor<1xi8>
  %6 = "tosa.depthwise_conv2d"(%3, %arg1, %0, %4, %5) <{pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>, acc_type = i32, dilation = array<i64: 1, 1>}> : (tensor<1x4x4x2xi8>, tensor<2x2x2x1xi8>, tensor<2xi32>, tensor<1xi8>, tensor<1xi8>) -> tensor<1x3x3x2xi32>
  return %6 : tensor<1x3x3x2xi32>
}
