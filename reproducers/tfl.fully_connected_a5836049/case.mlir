"builtin.module"() ({
  "func.func"() <{function_type = (tensor<2x3xf32>) -> tensor<3x1xf32>, sym_name = "main"}> ({
  ^bb0(%arg0: tensor<2x3xf32>):
    %0 = "tfl.pseudo_const"() <{value = dense<[0.0, 0.0, 1.0]> : tensor<3xf32>}> : () -> tensor<3xf32>
    %1 = "tfl.mul"(%arg0, %0) <{fused_activation_function = "NONE"}> : (tensor<2x3xf32>, tensor<3xf32>) -> tensor<2x3xf32>
    %2 = "tfl.pseudo_const"() <{value = dense<0.0> : tensor<1x2xf32>}> : () -> tensor<1x2xf32>
    %3 = "tfl.no_value"() <{value}> : () -> none
    %4 = "tfl.fully_connected"(%1, %2, %3) <{fused_activation_function = "NONE", weights_format = "DEFAULT", keep_num_dims = false}> : (tensor<2x3xf32>, tensor<1x2xf32>, none) -> tensor<3x1xf32>
    "func.return"(%4) : (tensor<3x1xf32>) -> ()
  }) : () -> ()
}) : () -> ()
