"builtin.module"() ({
  "func.func"() <{function_type = (tensor<1x4xi32>, tensor<2x2xi32>) -> tensor<1x2xi32>, sym_name = "main"}> ({
  ^bb0(%arg0: tensor<1x4xi32>, %arg1: tensor<2x2xi32>):
    %0 = "stablehlo.reshape"(%arg0) : (tensor<1x4xi32>) -> tensor<1x2x2xi32>
    %1 = "stablehlo.reshape"(%arg1) : (tensor<2x2xi32>) -> tensor<2x2x1xi32>
    %2 = "stablehlo.dot_general"(%0, %1) <{dot_dimension_numbers = #stablehlo.dot<lhs_batching_dimensions = [1], rhs_batching_dimensions = [1], lhs_contracting_dimensions = [2], rhs_contracting_dimensions = [0]>}> : (tensor<1x2x2xi32>, tensor<2x2x1xi32>) -> tensor<2x1x1xi32>
    %3 = "stablehlo.reshape"(%2) : (tensor<2x1x1xi32>) -> tensor<1x2xi32>
    "func.return"(%3) : (tensor<1x2xi32>) -> ()
  }) : () -> ()
}) : () -> ()
