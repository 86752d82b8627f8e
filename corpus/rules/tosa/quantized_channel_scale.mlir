// A quantized depthwise convolution of one cell scales each channel.
func.func @main(%arg0: tensor<1x2x2x2xi8>, %arg1: tensor<1x1x2x1xi8>) -> tensor<1x2x2x2xi32> {
  %0 = "tosa.const"() <{values = dense<[1, 2]> : tensor<2xi32>}> : () -> tensor<2xi32>
  %1 = "tosa.const"() <{values = dense<2> : tensor<1xi8>}> : () -> tensor<1xi8>
  %2 = "tosa.const"() <{values = dense<1> : tensor<1xi8>}> : () -> tensor<1xi8>
  %3 = "tosa.depthwise_conv2d"(%arg0, %arg1, %0, %1, %2) <{pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>, acc_type = i32, dilation = array<i64: 1, 1>}> : (tensor<1x2x2x2xi8>, tensor<1x1x2x1xi8>, tensor<2xi32>, tensor<1xi8>, tensor<1xi8>) -> tensor<1x2x2x2xi32>
  return %3 : tensor<1x2x2x2xi32>
}
