// Two branches meet between changes of layout, with a scale for each channel.
func.func @main(%arg0: tensor<2x3x2xi32>, %arg1: tensor<2x3x2xi32>, %arg2: tensor<2xi32>) -> tensor<2x3x2xi32> {
  %0 = "tosa.const_shape"() <{values = dense<[2, 1, 1]> : tensor<3xindex>}> : () -> !tosa.shape<3>
  %1 = "tosa.reshape"(%arg2, %0) : (tensor<2xi32>, !tosa.shape<3>) -> tensor<2x1x1xi32>
  %2 = "tosa.const"() <{values = dense<[[[1, 2, 3]], [[4, 5, 6]]]> : tensor<2x1x3xi32>}> : () -> tensor<2x1x3xi32>
  %3 = "tosa.transpose"(%arg0) <{perms = array<i32: 2, 0, 1>}> : (tensor<2x3x2xi32>) -> tensor<2x2x3xi32>
  %4 = "tosa.transpose"(%arg1) <{perms = array<i32: 2, 0, 1>}> : (tensor<2x3x2xi32>) -> tensor<2x2x3xi32>
  %5 = "tosa.sub"(%3, %4) : (tensor<2x2x3xi32>, tensor<2x2x3xi32>) -> tensor<2x2x3xi32>
  %6 = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
  %7 = "tosa.mul"(%5, %1, %6) : (tensor<2x2x3xi32>, tensor<2x1x1xi32>, tensor<1xi8>) -> tensor<2x2x3xi32>
  %8 = "tosa.maximum"(%7, %2) : (tensor<2x2x3xi32>, tensor<2x1x3xi32>) -> tensor<2x2x3xi32>
  %9 = "tosa.transpose"(%8) <{perms = array<i32: 1, 2, 0>}> : (tensor<2x2x3xi32>) -> tensor<2x3x2xi32>
  return %9 : tensor<2x3x2xi32>
}
