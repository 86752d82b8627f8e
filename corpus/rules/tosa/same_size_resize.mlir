// An image is resized to the size that it has.
func.func @main(%arg0: tensor<1x2x3x1xf32>) -> tensor<1x2x3x1xf32> {
  %0 = "tosa.const_shape"() <{values = dense<2> : tensor<4xindex>}> : () -> !tosa.shape<4>
  %1 = "tosa.const_shape"() <{values = dense<0> : tensor<2xindex>}> : () -> !tosa.shape<2>
  %2 = "tosa.const_shape"() <{values = dense<0> : tensor<2xindex>}> : () -> !tosa.shape<2>
  %3 = "tosa.resize"(%arg0, %0, %1, %2) <{mode = #tosa.resize_mode<BILINEAR>}> : (tensor<1x2x3x1xf32>, !tosa.shape<4>, !tosa.shape<2>, !tosa.shape<2>) -> tensor<1x2x3x1xf32>
  return %3 : tensor<1x2x3x1xf32>
}
