"builtin.module"() ({
  "func.func"() <{function_type = (tensor<1x2x1x1xf32>) -> tensor<1x1x1x2xf32>, sym_name = "main"}> ({
  ^bb0(%arg0: tensor<1x2x1x1xf32>):
    %0 = "tfl.pseudo_const"() <{value = dense<[1, 1, 2, 1]> : tensor<4xi32>}> : () -> tensor<4xi32>
    %1 = "tfl.reshape"(%arg0, %0) : (tensor<1x2x1x1xf32>, tensor<4xi32>) -> tensor<1x1x2x1xf32>
    %2 = "tfl.pseudo_const"() <{value = dense<1.0> : tensor<1x1x1x1xf32>}> : () -> tensor<1x1x1x1xf32>
    %3 = "tfl.pseudo_const"() <{value = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
    %4 = "tfl.depthwise_conv_2d"(%1, %2, %3) <{padding = "SAME", stride_h = 1 : i32, stride_w = 1 : i32, fused_activation_function = "NONE", dilation_h_factor = 1 : i32, dilation_w_factor = 1 : i32, depth_multiplier = 1 : i32}> : (tensor<1x1x2x1xf32>, tensor<1x1x1x1xf32>, tensor<1xf32>) -> tensor<1x1x2x1xf32>
    %5 = "tfl.pseudo_const"() <{value = dense<[1, 1, 1, 2]> : tensor<4xi32>}> : () -> tensor<4xi32>
    %6 = "tfl.reshape"(%4, %5) : (tensor<1x1x2x1xf32>, tensor<4xi32>) -> tensor<1x1x1x2xf32>
    "func.return"(%6) : (tensor<1x1x1x2xf32>) -> ()
  }) : () -> ()
}) : () -> ()
