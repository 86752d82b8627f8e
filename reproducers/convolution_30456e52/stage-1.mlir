"builtin.module"() ({
  "func.func"() <{function_type = (tensor<1x1x1x4xf32>) -> tensor<4x1x1x1xf32>, sym_name = "main"}> ({
  ^bb0(%arg0: tensor<1x1x1x4xf32>):
    %0 = "tfl.pseudo_const"() <{value = dense<[1, 2, 3, 0]> : tensor<4xi32>}> : () -> tensor<4xi32>
    %1 = "tfl.transpose"(%arg0, %0) : (tensor<1x1x1x4xf32>, tensor<4xi32>) -> tensor<1x1x4x1xf32>
    %2 = "tfl.pseudo_const"() <{value = dense<[1, 2, 0, 3]> : tensor<4xi32>}> : () -> tensor<4xi32>
    %3 = "tfl.transpose"(%1, %2) : (tensor<1x1x4x1xf32>, tensor<4xi32>) -> tensor<1x4x1x1xf32>
    %4 = "tfl.pseudo_const"() <{value = dense<[1, 1, 4, 1]> : tensor<4xi32>}> : () -> tensor<4xi32>
    %5 = "tfl.reshape"(%3, %4) : (tensor<1x4x1x1xf32>, tensor<4xi32>) -> tensor<1x1x4x1xf32>
    %6 = "tfl.pseudo_const"() <{value = dense<0.0> : tensor<4x1x4x1xf32>}> : () -> tensor<4x1x4x1xf32>
    %7 = "tfl.pseudo_const"() <{value = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
    %8 = "tfl.depthwise_conv_2d"(%6, %5, %7) <{padding = "VALID", stride_h = 1 : i32, stride_w = 1 : i32, fused_activation_function = "NONE", dilation_h_factor = 1 : i32, dilation_w_factor = 1 : i32, depth_multiplier = 1 : i32}> : (tensor<4x1x4x1xf32>, tensor<1x1x4x1xf32>, tensor<1xf32>) -> tensor<4x1x1x1xf32>
    %9 = "tfl.pseudo_const"() <{value = dense<[0, 3, 1, 2]> : tensor<4xi32>}> : () -> tensor<4xi32>
    %10 = "tfl.transpose"(%8, %9) : (tensor<4x1x1x1xf32>, tensor<4xi32>) -> tensor<4x1x1x1xf32>
    "func.return"(%10) : (tensor<4x1x1x1xf32>) -> ()
  }) : () -> ()
}) : () -> ()
