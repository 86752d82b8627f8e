"builtin.module"() ({
  "func.func"() <{function_type = (tensor<1xi32>, tensor<1xi32>) -> tensor<1xi32>, sym_name = "main"}> ({
  ^bb0(%arg0: tensor<1xi32>, %arg1: tensor<1xi32>):
    %0 = "stablehlo.constant"() <{value = dense<1> : tensor<1xi32>}> : () -> tensor<1xi32>
    %1 = "stablehlo.slice"(%0) <{limit_indices = array<i64: 1>, start_indices = array<i64: 0>, strides = array<i64: 1>}> : (tensor<1xi32>) -> tensor<1xi32>
    %2 = "stablehlo.reshape"(%1) : (tensor<1xi32>) -> tensor<i32>
    %3 = "stablehlo.dynamic_update_slice"(%arg0, %arg1, %2) : (tensor<1xi32>, tensor<1xi32>, tensor<i32>) -> tensor<1xi32>
    "func.return"(%3) : (tensor<1xi32>) -> ()
  }) : () -> ()
}) : () -> ()
