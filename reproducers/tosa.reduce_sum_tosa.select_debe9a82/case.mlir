"builtin.module"() ({
  "func.func"() <{function_type = (tensor<1xi32>, tensor<2xi32>) -> tensor<1xi32>, sym_name = "main"}> ({
  ^bb0(%arg0: tensor<1xi32>, %arg1: tensor<2xi32>):
    %0 = "tosa.const"() <{values = dense<true> : tensor<1xi1>}> : () -> tensor<1xi1>
    %1 = "tosa.select"(%0, %arg0, %arg1) : (tensor<1xi1>, tensor<1xi32>, tensor<2xi32>) -> tensor<2xi32>
    %2 = "tosa.reduce_sum"(%1) <{axis = 0 : i32}> : (tensor<2xi32>) -> tensor<1xi32>
    "func.return"(%2) : (tensor<1xi32>) -> ()
  }) : () -> ()
}) : () -> ()
