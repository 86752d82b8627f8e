// A transposed convolution without a stride, with zero points.
func.func @main(%arg0: tensor<1x2x2x1xi8>, %arg1: tensor<1x2x2x1xi8>) -> tensor<1x3x3x1xi32> {
  %0 = "tosa.const"() <{values = dense<3> : tensor<1xi32>}> : () -> tensor<1xi32>
  %1 = "tosa.const"() <{values = dense<1> : tensor<1xi8>}> : () -> tensor<1xi8>
  %2 = "tosa.const"() <{values = dense<2> : tensor<1xi8>}> : () -> tensor<1xi8>
  %3 = "tosa.transpose_conv2d"(%arg0, %arg1, %0, %1, %2) <{out_pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>, acc_type = i32}> : (tensor<1x2x2x1xi8>, tensor<1x2x2x1xi8>, tensor<1xi32>, tensor<1xi8>, tensor<1xi8>) -> tensor<1x3x3x1xi32>
  return %3 : tensor<1x3x3x1xi32>
}
