"builtin.module"() ({
  "func.func"() <{function_type = (tensor<1x2x3x1xf32>) -> tensor<1x2x3x1xf32>, sym_name = "main"}> ({
  ^bb0(%arg0: tensor<1x2x3x1xf32>):
    %0 = "tfl.pseudo_const"() <{value = dense<0.0> : tensor<1x1x1x1xf32>}> : () -> tensor<1x1x1x1xf32>
    %1 = "tfl.pseudo_const"() <{value = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
    %2 = "tfl.conv_2d"(%arg0, %0, %1) <{padding = "SAME", stride_h = 1 : i32, stride_w = 1 : i32, fused_activation_function = "NONE", dilation_h_factor = 1 : i32, dilation_w_factor = 1 : i32}> : (tensor<1x2x3x1xf32>, tensor<1x1x1x1xf32>, tensor<1xf32>) -> tensor<1x2x3x1xf32>
    "func.return"(%2) : (tensor<1x2x3x1xf32>) -> ()
  }) : () -> ()
}) : () -> ()
