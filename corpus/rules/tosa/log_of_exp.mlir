// A logarithm undoes an exponential.
func.func @main(%arg0: tensor<4xf32>) -> tensor<4xf32> {
  %0 = "tosa.exp"(%arg0) : (tensor<4xf32>) -> tensor<4xf32>
  %1 = "tosa.log"(%0) : (tensor<4xf32>) -> tensor<4xf32>
  return %1 : tensor<4xf32>
}
