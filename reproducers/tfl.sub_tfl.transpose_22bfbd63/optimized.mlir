"builtin.module"() ({
  "func.func"() <{function_type = (tensor<1x1xi32>) -> tensor<1x1xi32>, sym_name = "main"}> ({
  ^bb0(%arg0: tensor<1x1xi32>):
    %0 = "tfl.pseudo_const"() <{value = dense<[1, 0]> : tensor<2xi32>}> : () -> tensor<2xi32>
    %1 = "tfl.transpose"(%arg0, %0) : (tensor<1x1xi32>, tensor<2xi32>) -> tensor<1x1xi32>
    "func.return"(%1) : (tensor<1x1xi32>) -> ()
  }) : () -> ()
}) : () -> ()
