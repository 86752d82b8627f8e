"builtin.module"() ({
  "func.func"() <{function_type = (tensor<1x1x1xf32>, tensor<1x1x1xf32>) -> tensor<1x1x2xf32>, sym_name = "main"}> ({
  ^bb0(%arg0: tensor<1x1x1xf32>, %arg1: tensor<1x1x1xf32>):
    %0 = "tfl.pseudo_const"() <{value = dense<1> : tensor<4xi32>}> : () -> tensor<4xi32>
    %1 = "tfl.reshape"(%arg0, %0) : (tensor<1x1x1xf32>, tensor<4xi32>) -> tensor<1x1x1x1xf32>
    %2 = "tfl.pseudo_const"() <{value = dense<1> : tensor<4xi32>}> : () -> tensor<4xi32>
    %3 = "tfl.reshape"(%arg1, %2) : (tensor<1x1x1xf32>, tensor<4xi32>) -> tensor<1x1x1x1xf32>
    %4 = "tfl.pseudo_const"() <{value = dense<[1, 2]> : tensor<2xi32>}> : () -> tensor<2xi32>
    %5 = "tfl.reverse_v2"(%3, %4) : (tensor<1x1x1x1xf32>, tensor<2xi32>) -> tensor<1x1x1x1xf32>
    %6 = "tfl.pseudo_const"() <{value = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
    %7 = "tfl.pseudo_const"() <{value = dense<[1, 2, 1, 1]> : tensor<4xi32>}> : () -> tensor<4xi32>
    %8 = "tfl.transpose_conv"(%7, %5, %1, %6) <{padding = "SAME", stride_h = 2 : i32, stride_w = 1 : i32, fused_activation_function = "NONE"}> : (tensor<4xi32>, tensor<1x1x1x1xf32>, tensor<1x1x1x1xf32>, tensor<1xf32>) -> tensor<1x2x1x1xf32>
    %9 = "tfl.pseudo_const"() <{value = dense<[1, 1, 2]> : tensor<3xi32>}> : () -> tensor<3xi32>
    %10 = "tfl.reshape"(%8, %9) : (tensor<1x2x1x1xf32>, tensor<3xi32>) -> tensor<1x1x2xf32>
    "func.return"(%10) : (tensor<1x1x2xf32>) -> ()
  }) : () -> ()
}) : () -> ()
