"builtin.module"() ({
  "func.func"() <{function_type = (tensor<1xi32>) -> tensor<1xi32>, sym_name = "main"}> ({
  ^bb0(%arg0: tensor<1xi32>):
    %0 = "tfl.pseudo_const"() <{value = dense<0> : tensor<1xi32>}> : () -> tensor<1xi32>
    %1 = "tfl.sum"(%arg0, %0) <{keep_dims = false}> : (tensor<1xi32>, tensor<1xi32>) -> tensor<i32>
    %2 = "tfl.pseudo_const"() <{value = dense<1> : tensor<1xi32>}> : () -> tensor<1xi32>
    %3 = "tfl.broadcast_to"(%1, %2) : (tensor<i32>, tensor<1xi32>) -> tensor<1xi32>
    "func.return"(%3) : (tensor<1xi32>) -> ()
  }) : () -> ()
}) : () -> ()
