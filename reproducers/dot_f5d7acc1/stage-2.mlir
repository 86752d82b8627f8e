"builtin.module"() ({
  "func.func"() <{function_type = (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<f32>, sym_name = "main"}> ({
  ^bb0(%arg0: tensor<2x2xf32>, %arg1: tensor<2x2xf32>):
    %0 = "tfl.pseudo_const"() <{value = dense<[1, 4]> : tensor<2xi32>}> : () -> tensor<2xi32>
    %1 = "tfl.reshape"(%arg0, %0) : (tensor<2x2xf32>, tensor<2xi32>) -> tensor<1x4xf32>
    %2 = "tfl.pseudo_const"() <{value = dense<[4, 1]> : tensor<2xi32>}> : () -> tensor<2xi32>
    %3 = "tfl.reshape"(%arg1, %2) : (tensor<2x2xf32>, tensor<2xi32>) -> tensor<4x1xf32>
    %4 = "tfl.batch_matmul"(%1, %3) <{adj_x = false, adj_y = false}> : (tensor<1x4xf32>, tensor<4x1xf32>) -> tensor<1x1xf32>
    %5 = "tfl.pseudo_const"() <{value = dense<> : tensor<0xi32>}> : () -> tensor<0xi32>
    %6 = "tfl.reshape"(%4, %5) : (tensor<1x1xf32>, tensor<0xi32>) -> tensor<f32>
    "func.return"(%6) : (tensor<f32>) -> ()
  }) : () -> ()
}) : () -> ()
