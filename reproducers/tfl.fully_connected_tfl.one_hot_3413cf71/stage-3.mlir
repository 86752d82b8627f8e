"builtin.module"() ({
  "func.func"() <{function_type = (tensor<i32>, tensor<1x5xf32>) -> tensor<1x1xf32>, sym_name = "main"}> ({
  ^bb0(%arg0: tensor<i32>, %arg1: tensor<1x5xf32>):
    %0 = "tfl.pseudo_const"() <{value = dense<1> : tensor<1xi32>}> : () -> tensor<1xi32>
    %1 = "tfl.reshape"(%arg0, %0) : (tensor<i32>, tensor<1xi32>) -> tensor<1xi32>
    %2 = "tfl.pseudo_const"() <{value = dense<[5, 1]> : tensor<2xi32>}> : () -> tensor<2xi32>
    %3 = "tfl.reshape"(%arg1, %2) : (tensor<1x5xf32>, tensor<2xi32>) -> tensor<5x1xf32>
    %4 = "tfl.embedding_lookup"(%1, %3) : (tensor<1xi32>, tensor<5x1xf32>) -> tensor<1x1xf32>
    "func.return"(%4) : (tensor<1x1xf32>) -> ()
  }) : () -> ()
}) : () -> ()
