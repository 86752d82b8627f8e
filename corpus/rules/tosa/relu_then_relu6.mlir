// Two activations in a row.
func.func @main(%arg0: tensor<2x3xf32>) -> tensor<2x3xf32> {
  %0 = "tosa.clamp"(%arg0) <{min_val = 0.0 : f32, max_val = 0x7F800000 : f32}> : (tensor<2x3xf32>) -> tensor<2x3xf32>
  %1 = "tosa.clamp"(%0) <{min_val = -1.0 : f32, max_val = 6.0 : f32}> : (tensor<2x3xf32>) -> tensor<2x3xf32>
  return %1 : tensor<2x3xf32>
}
