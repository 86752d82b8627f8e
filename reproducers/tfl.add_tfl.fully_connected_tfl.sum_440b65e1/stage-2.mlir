"builtin.module"() ({
  "func.func"() <{function_type = (tensor<1xf32>, tensor<2x1xf32>) -> tensor<1x2xf32>, sym_name = "main"}> ({
  ^bb0(%arg0: tensor<1xf32>, %arg1: tensor<2x1xf32>):
    %0 = "tfl.pseudo_const"() <{value = dense<[0.0, 1.0]> : tensor<2xf32>}> : () -> tensor<2xf32>
    %1 = "tfl.fully_connected"(%arg0, %arg1, %0) <{fused_activation_function = "NONE", weights_format = "DEFAULT", keep_num_dims = false}> : (tensor<1xf32>, tensor<2x1xf32>, tensor<2xf32>) -> tensor<1x2xf32>
    "func.return"(%1) : (tensor<1x2xf32>) -> ()
  }) : () -> ()
}) : () -> ()
