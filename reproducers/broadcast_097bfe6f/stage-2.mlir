"builtin.module"() ({
  "func.func"() <{function_type = (tensor<1x3x1x2xi32>) -> tensor<1x1x2x1x3xi32>, sym_name = "main"}> ({
  ^bb0(%arg0: tensor<1x3x1x2xi32>):
    %0 = "tfl.pseudo_const"() <{value = dense<[1, 1, 2, 1, 3]> : tensor<5xi32>}> : () -> tensor<5xi32>
    %1 = "tfl.reshape"(%arg0, %0) : (tensor<1x3x1x2xi32>, tensor<5xi32>) -> tensor<1x1x2x1x3xi32>
    "func.return"(%1) : (tensor<1x1x2x1x3xi32>) -> ()
  }) : () -> ()
}) : () -> ()
