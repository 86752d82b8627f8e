"builtin.module"() ({
  "func.func"() <{function_type = (tensor<2xi32>, tensor<1xi32>) -> tensor<2xi32>, sym_name = "main"}> ({
  ^bb0(%arg0: tensor<2xi32>, %arg1: tensor<1xi32>):
    %0 = "tosa.const"() <{values = dense<true> : tensor<1xi1>}> : () -> tensor<1xi1>
    %1 = "tosa.logical_not"(%0) : (tensor<1xi1>) -> tensor<1xi1>
    %2 = "tosa.select"(%1, %arg0, %arg1) : (tensor<1xi1>, tensor<2xi32>, tensor<1xi32>) -> tensor<2xi32>
    "func.return"(%2) : (tensor<2xi32>) -> ()
  }) : () -> ()
}) : () -> ()
