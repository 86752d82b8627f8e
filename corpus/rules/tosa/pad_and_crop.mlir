// Padding, of which a crop keeps a part.
func.func @main(%arg0: tensor<3x3xi32>) -> tensor<3x4xi32> {
  %0 = "tosa.const_shape"() <{values = dense<[2, 1, 0, 1]> : tensor<4xindex>}> : () -> !tosa.shape<4>
  %1 = "tosa.const"() <{values = dense<7> : tensor<1xi32>}> : () -> tensor<1xi32>
  %2 = "tosa.pad"(%arg0, %0, %1) : (tensor<3x3xi32>, !tosa.shape<4>, tensor<1xi32>) -> tensor<6x4xi32>
  %3 = "tosa.const_shape"() <{values = dense<[1, 0]> : tensor<2xindex>}> : () -> !tosa.shape<2>
  %4 = "tosa.const_shape"() <{values = dense<[3, 4]> : tensor<2xindex>}> : () -> !tosa.shape<2>
  %5 = "tosa.slice"(%2, %3, %4) : (tensor<6x4xi32>, !tosa.shape<2>, !tosa.shape<2>) -> tensor<3x4xi32>
  return %5 : tensor<3x4xi32>
}
