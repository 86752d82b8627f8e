"builtin.module"() ({
  "func.func"() <{function_type = (tensor<6xf32>, tensor<1x3xf32>) -> tensor<1x2x1xf32>, sym_name = "main"}> ({
  ^bb0(%arg0: tensor<6xf32>, %arg1: tensor<1x3xf32>):
    %0 = "tfl.no_value"() <{value}> : () -> none
    %1 = "tfl.fully_connected"(%arg0, %arg1, %0) <{fused_activation_function = "NONE", weights_format = "DEFAULT", keep_num_dims = false}> : (tensor<6xf32>, tensor<1x3xf32>, none) -> tensor<2x1xf32>
    %2 = "tfl.pseudo_const"() <{value = dense<[1, 2, 1]> : tensor<3xi32>}> : () -> tensor<3xi32>
    %3 = "tfl.reshape"(%1, %2) : (tensor<2x1xf32>, tensor<3xi32>) -> tensor<1x2x1xf32>
    "func.return"(%3) : (tensor<1x2x1xf32>) -> ()
  }) : () -> ()
}) : () -> ()
