// Activations of 8 bits, of which the last spans the type.
func.func @main(%arg0: tensor<2x3xi8>) -> tensor<2x3xi8> {
  %0 = "tosa.clamp"(%arg0) <{min_val = -2 : i8, max_val = 4 : i8}> : (tensor<2x3xi8>) -> tensor<2x3xi8>
  %1 = "tosa.clamp"(%0) <{min_val = 1 : i8, max_val = 5 : i8}> : (tensor<2x3xi8>) -> tensor<2x3xi8>
  %2 = "tosa.clamp"(%1) <{min_val = -128 : i8, max_val = 127 : i8}> : (tensor<2x3xi8>) -> tensor<2x3xi8>
  return %2 : tensor<2x3xi8>
}
