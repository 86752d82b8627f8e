"builtin.module"() ({
  "func.func"() <{function_type = (tensor<2x2xf32>, tensor<2x1x2xf32>) -> tensor<2x2x1xf32>, sym_name = "main"}> ({
  ^bb0(%arg0: tensor<2x2xf32>, %arg1: tensor<2x1x2xf32>):
    %0 = "stablehlo.dot_general"(%arg0, %arg1) <{dot_dimension_numbers = #stablehlo.dot<lhs_contracting_dimensions = [0], rhs_contracting_dimensions = [2]>}> : (tensor<2x2xf32>, tensor<2x1x2xf32>) -> tensor<2x2x1xf32>
    "func.return"(%0) : (tensor<2x2x1xf32>) -> ()
  }) : () -> ()
}) : () -> ()
