"builtin.module"() ({
  "func.func"() <{function_type = (tensor<0xi32>, tensor<0xi32>) -> tensor<i32>, sym_name = "main"}> ({
  ^bb0(%arg0: tensor<0xi32>, %arg1: tensor<0xi32>):
    %0 = "stablehlo.dot_general"(%arg0, %arg1) <{dot_dimension_numbers = #stablehlo.dot<lhs_contracting_dimensions = [0], rhs_contracting_dimensions = [0]>}> : (tensor<0xi32>, tensor<0xi32>) -> tensor<i32>
    "func.return"(%0) : (tensor<i32>) -> ()
  }) : () -> ()
}) : () -> ()
