// A value is widened in two steps, and narrowed again.
func.func @main(%arg0: tensor<4xi8>) -> tensor<4xi8> {
  %0 = "tosa.cast"(%arg0) : (tensor<4xi8>) -> tensor<4xi16>
  %1 = "tosa.cast"(%0) : (tensor<4xi16>) -> tensor<4xi32>
  %2 = "tosa.cast"(%1) : (tensor<4xi32>) -> tensor<4xi8>
  return %2 : tensor<4xi8>
}
