"builtin.module"() ({
  "func.func"() <{function_type = (tensor<1x1x2x1xf32>, tensor<1x1x1x2xf32>) -> tensor<1x1x1x1xf32>, sym_name = "main"}> ({
  ^bb0(%arg0: tensor<1x1x2x1xf32>, %arg1: tensor<1x1x1x2xf32>):
    %0 = "tfl.pseudo_const"() <{value = dense<[1, 2, 3, 0]> : tensor<4xi32>}> : () -> tensor<4xi32>
    %1 = "tfl.transpose"(%arg1, %0) : (tensor<1x1x1x2xf32>, tensor<4xi32>) -> tensor<1x1x2x1xf32>
    %2 = "tfl.pseudo_const"() <{value = dense<[1, 2, 0, 3]> : tensor<4xi32>}> : () -> tensor<4xi32>
    %3 = "tfl.transpose"(%1, %2) : (tensor<1x1x2x1xf32>, tensor<4xi32>) -> tensor<1x2x1x1xf32>
    %4 = "tfl.pseudo_const"() <{value = dense<[1, 1, 2, 1]> : tensor<4xi32>}> : () -> tensor<4xi32>
    %5 = "tfl.reshape"(%3, %4) : (tensor<1x2x1x1xf32>, tensor<4xi32>) -> tensor<1x1x2x1xf32>
    %6 = "tfl.pseudo_const"() <{value = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
    %7 = "tfl.depthwise_conv_2d"(%arg0, %5, %6) <{padding = "VALID", stride_h = 1 : i32, stride_w = 1 : i32, fused_activation_function = "NONE", dilation_h_factor = 1 : i32, dilation_w_factor = 1 : i32, depth_multiplier = 1 : i32}> : (tensor<1x1x2x1xf32>, tensor<1x1x2x1xf32>, tensor<1xf32>) -> tensor<1x1x1x1xf32>
    %8 = "tfl.pseudo_const"() <{value = dense<[0, 3, 1, 2]> : tensor<4xi32>}> : () -> tensor<4xi32>
    %9 = "tfl.transpose"(%7, %8) : (tensor<1x1x1x1xf32>, tensor<4xi32>) -> tensor<1x1x1x1xf32>
    "func.return"(%9) : (tensor<1x1x1x1xf32>) -> ()
  }) : () -> ()
}) : () -> ()
