"builtin.module"() ({
  "func.func"() <{function_type = (tensor<1xi32>) -> tensor<1xi32>, sym_name = "main"}> ({
  ^bb0(%arg0: tensor<1xi32>):
    %0 = "tfl.pseudo_const"() <{value = dense<[2, 1]> : tensor<2xi32>}> : () -> tensor<2xi32>
    %1 = "tfl.broadcast_to"(%arg0, %0) : (tensor<1xi32>, tensor<2xi32>) -> tensor<2x1xi32>
    %2 = "tfl.pseudo_const"() <{value = dense<0> : tensor<1xi32>}> : () -> tensor<1xi32>
    %3 = "tfl.sum"(%1, %2) <{keep_dims = false}> : (tensor<2x1xi32>, tensor<1xi32>) -> tensor<1xi32>
    "func.return"(%3) : (tensor<1xi32>) -> ()
  }) : () -> ()
}) : () -> ()
