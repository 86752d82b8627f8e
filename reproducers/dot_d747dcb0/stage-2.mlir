"builtin.module"() ({
  "func.func"() <{function_type = (tensor<2x2xf32>, tensor<2x1x2xf32>) -> tensor<2x2x1xf32>, sym_name = "main"}> ({
  ^bb0(%arg0: tensor<2x2xf32>, %arg1: tensor<2x1x2xf32>):
    %0 = "tfl.pseudo_const"() <{value = dense<2> : tensor<2xi32>}> : () -> tensor<2xi32>
    %1 = "tfl.reshape"(%arg1, %0) : (tensor<2x1x2xf32>, tensor<2xi32>) -> tensor<2x2xf32>
    %2 = "tfl.no_value"() <{value}> : () -> none
    %3 = "tfl.fully_connected"(%arg0, %1, %2) <{fused_activation_function = "NONE", weights_format = "DEFAULT", keep_num_dims = true}> : (tensor<2x2xf32>, tensor<2x2xf32>, none) -> tensor<2x2xf32>
    %4 = "tfl.pseudo_const"() <{value = dense<[2, 2, 1]> : tensor<3xi32>}> : () -> tensor<3xi32>
    %5 = "tfl.reshape"(%3, %4) : (tensor<2x2xf32>, tensor<3xi32>) -> tensor<2x2x1xf32>
    "func.return"(%5) : (tensor<2x2x1xf32>) -> ()
  }) : () -> ()
}) : () -> ()
