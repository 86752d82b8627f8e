"builtin.module"() ({
  "func.func"() <{function_type = (tensor<i32>) -> tensor<1xi32>, sym_name = "main"}> ({
  ^bb0(%arg0: tensor<i32>):
    %0 = "stablehlo.reshape"(%arg0) : (tensor<i32>) -> tensor<1xi32>
    %1 = "stablehlo.dot_general"(%0, %0) <{dot_dimension_numbers = #stablehlo.dot<lhs_contracting_dimensions = [0], rhs_contracting_dimensions = [0]>}> : (tensor<1xi32>, tensor<1xi32>) -> tensor<i32>
    %2 = "stablehlo.reshape"(%1) : (tensor<i32>) -> tensor<1xi32>
    "func.return"(%2) : (tensor<1xi32>) -> ()
  }) : () -> ()
}) : () -> ()
