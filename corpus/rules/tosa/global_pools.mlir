// Pools of an image that is down to one pixel.
func.func @main(%arg0: tensor<2x1x1x3xf32>) -> tensor<2x1x1x3xf32> {
  %0 = "tosa.max_pool2d"(%arg0) <{kernel = array<i64: 1, 1>, stride = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>}> : (tensor<2x1x1x3xf32>) -> tensor<2x1x1x3xf32>
  %1 = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  %2 = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  %3 = "tosa.avg_pool2d"(%0, %1, %2) <{kernel = array<i64: 1, 1>, stride = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>, acc_type = f32}> : (tensor<2x1x1x3xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<2x1x1x3xf32>
  return %3 : tensor<2x1x1x3xf32>
}
