"builtin.module"() ({
  "func.func"() <{function_type = (tensor<1x1x1x1xf32>, tensor<f32>) -> tensor<1x1x1x1xf32>, sym_name = "main"}> ({
  ^bb0(%arg0: tensor<1x1x1x1xf32>, %arg1: tensor<f32>):
    %0 = "stablehlo.dot_general"(%arg0, %arg1) <{dot_dimension_numbers = #stablehlo.dot<>}> : (tensor<1x1x1x1xf32>, tensor<f32>) -> tensor<1x1x1x1xf32>
    "func.return"(%0) : (tensor<1x1x1x1xf32>) -> ()
  }) : () -> ()
}) : () -> ()
