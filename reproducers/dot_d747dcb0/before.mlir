"builtin.module"() ({
  "func.func"() <{function_type = (tensor<2x2xf32>, tensor<2x1x2xf32>) -> tensor<2x2x1xf32>, sym_name = "main"}> ({
  ^bb0(%arg0: tensor<2x2xf32>, %arg1: tensor<2x1x2xf32>):
    %0 = "tfl.pseudo_const"() <{value = dense<[2, 0, 1]> : tensor<3xi32>}> : () -> tensor<3xi32>
    %1 = "tfl.transpose"(%arg1, %0) : (tensor<2x1x2xf32>, tensor<3xi32>) -> tensor<2x2x1xf32>
    %2 = "tfl.pseudo_const"() <{value = dense<2> : tensor<2xi32>}> : () -> tensor<2xi32>
    %3 = "tfl.reshape"(%1, %2) : (tensor<2x2x1xf32>, tensor<2xi32>) -> tensor<2x2xf32>
    %4 = "tfl.batch_matmul"(%arg0, %3) <{adj_x = true, adj_y = false}> : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2xf32>
    %5 = "tfl.pseudo_const"() <{value = dense<[2, 2, 1]> : tensor<3xi32>}> : () -> tensor<3xi32>
    %6 = "tfl.reshape"(%4, %5) : (tensor<2x2xf32>, tensor<3xi32>) -> tensor<2x2x1xf32>
    "func.return"(%6) : (tensor<2x2x1xf32>) -> ()
  }) : () -> ()
}) : () -> ()
