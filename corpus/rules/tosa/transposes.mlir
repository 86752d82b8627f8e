// Two transposes, which make one.
func.func @main(%arg0: tensor<2x3x2xi32>) -> tensor<3x2x2xi32> {
  %0 = "tosa.transpose"(%arg0) <{perms = array<i32: 1, 2, 0>}> : (tensor<2x3x2xi32>) -> tensor<3x2x2xi32>
  %1 = "tosa.transpose"(%0) <{perms = array<i32: 0, 2, 1>}> : (tensor<3x2x2xi32>) -> tensor<3x2x2xi32>
  return %1 : tensor<3x2x2xi32>
}
