"builtin.module"() ({
  "func.func"() <{function_type = (tensor<1x1x2x2xf32>, tensor<1x2x1x2xf32>) -> tensor<1x1x1x1xf32>, sym_name = "main"}> ({
  ^bb0(%arg0: tensor<1x1x2x2xf32>, %arg1: tensor<1x2x1x2xf32>):
    %0 = "tfl.pseudo_const"() <{value = dense<[0, 2, 3, 1]> : tensor<4xi32>}> : () -> tensor<4xi32>
    %1 = "tfl.transpose"(%arg1, %0) : (tensor<1x2x1x2xf32>, tensor<4xi32>) -> tensor<1x1x2x2xf32>
    %2 = "tfl.pseudo_const"() <{value = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
    %3 = "tfl.conv_2d"(%arg0, %1, %2) <{padding = "VALID", stride_h = 1 : i32, stride_w = 1 : i32, fused_activation_function = "NONE", dilation_h_factor = 1 : i32, dilation_w_factor = 1 : i32}> : (tensor<1x1x2x2xf32>, tensor<1x1x2x2xf32>, tensor<1xf32>) -> tensor<1x1x1x1xf32>
    %4 = "tfl.pseudo_const"() <{value = dense<[0, 3, 1, 2]> : tensor<4xi32>}> : () -> tensor<4xi32>
    %5 = "tfl.transpose"(%3, %4) : (tensor<1x1x1x1xf32>, tensor<4xi32>) -> tensor<1x1x1x1xf32>
    "func.return"(%5) : (tensor<1x1x1x1xf32>) -> ()
  }) : () -> ()
}) : () -> ()
