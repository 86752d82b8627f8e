"builtin.module"() ({
  "func.func"() <{function_type = (tensor<2x2xi32>) -> tensor<1x2x2xi32>, sym_name = "main"}> ({
  ^bb0(%arg0: tensor<2x2xi32>):
    %0 = "tfl.pseudo_const"() <{value = dense<[1, 2, 2]> : tensor<3xi32>}> : () -> tensor<3xi32>
    %1 = "tfl.reshape"(%arg0, %0) : (tensor<2x2xi32>, tensor<3xi32>) -> tensor<1x2x2xi32>
    "func.return"(%1) : (tensor<1x2x2xi32>) -> ()
  }) : () -> ()
}) : () -> ()
