"builtin.module"() ({
  "func.func"() <{function_type = (tensor<1x1x1x24xf32>) -> tensor<1x1x2x1xf32>, sym_name = "main"}> ({
  ^bb0(%arg0: tensor<1x1x1x24xf32>):
    %0 = "tfl.pseudo_const"() <{value = dense<[[[[-1.0, -1.0, 7.0, -0.3, 1.0, -1.0, -4.294967296e+09, 0.25, 1.0, -16.0, 0.25, 0.0, 9.0, 8.0, 9.0, -3.0, 0.0, 16.0, 1.0, -1.0, 0.5, -1.0, 1.0, 0x7F800000]]]]> : tensor<1x1x1x24xf32>}> : () -> tensor<1x1x1x24xf32>
    %1 = "tfl.no_value"() <{value}> : () -> none
    %2 = "tfl.pseudo_const"() <{value = dense<[1, 1, 2, 1]> : tensor<4xi32>}> : () -> tensor<4xi32>
    %3 = "tfl.transpose_conv"(%2, %0, %arg0, %1) <{padding = "VALID", stride_h = 1 : i32, stride_w = 2 : i32, fused_activation_function = "NONE"}> : (tensor<4xi32>, tensor<1x1x1x24xf32>, tensor<1x1x1x24xf32>, none) -> tensor<1x1x2x1xf32>
    "func.return"(%3) : (tensor<1x1x2x1xf32>) -> ()
  }) : () -> ()
}) : () -> ()
