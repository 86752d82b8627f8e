"builtin.module"() ({
  "func.func"() <{function_type = (tensor<2x2xf32>, tensor<2x1x2xf32>) -> tensor<2x2x1xf32>, sym_name = "main"}> ({
  ^bb0(%arg0: tensor<2x2xf32>, %arg1: tensor<2x1x2xf32>):
    %0 = "tfl.pseudo_const"() <{value = dense<[1, 0]> : tensor<2xi32>}> : () -> tensor<2xi32>
    %1 = "tfl.transpose"(%arg0, %0) : (tensor<2x2xf32>, tensor<2xi32>) -> tensor<2x2xf32>
    %2 = "tfl.pseudo_const"() <{value = dense<[2, 0, 1]> : tensor<3xi32>}> : () -> tensor<3xi32>
    %3 = "tfl.transpose"(%arg1, %2) : (tensor<2x1x2xf32>, tensor<3xi32>) -> tensor<2x2x1xf32>
    %4 = "tfl.pseudo_const"() <{value = dense<2> : tensor<2xi32>}> : () -> tensor<2xi32>
    %5 = "tfl.reshape"(%3, %4) : (tensor<2x2x1xf32>, tensor<2xi32>) -> tensor<2x2xf32>
    %6 = "tfl.batch_matmul"(%1, %5) <{adj_x = false, adj_y = false}> : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2xf32>
    %7 = "tfl.pseudo_const"() <{value = dense<[2, 2, 1]> : tensor<3xi32>}> : () -> tensor<3xi32>
    %8 = "tfl.reshape"(%6, %7) : (tensor<2x2xf32>, tensor<3xi32>) -> tensor<2x2x1xf32>
    "func.return"(%8) : (tensor<2x2x1xf32>) -> ()
  }) : () -> ()
}) : () -> ()
