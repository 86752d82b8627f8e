"builtin.module"() ({
  "func.func"() <{function_type = (tensor<1xf32>, tensor<2x1xf32>) -> tensor<1x2xf32>, sym_name = "main"}> ({
  ^bb0(%arg0: tensor<1xf32>, %arg1: tensor<2x1xf32>):
    %0 = "tfl.no_value"() <{value}> : () -> none
    %1 = "tfl.fully_connected"(%arg0, %arg1, %0) <{fused_activation_function = "NONE", weights_format = "DEFAULT", keep_num_dims = false}> : (tensor<1xf32>, tensor<2x1xf32>, none) -> tensor<1x2xf32>
    %2 = "tfl.pseudo_const"() <{value = dense<[0.0, 1.0]> : tensor<2xf32>}> : () -> tensor<2xf32>
    %3 = "tfl.pseudo_const"() <{value = dense<-1> : tensor<1xi32>}> : () -> tensor<1xi32>
    %4 = "tfl.sum"(%2, %3) <{keep_dims = false}> : (tensor<2xf32>, tensor<1xi32>) -> tensor<f32>
    %5 = "tfl.add"(%1, %4) <{fused_activation_function = "NONE"}> : (tensor<1x2xf32>, tensor<f32>) -> tensor<1x2xf32>
    "func.return"(%5) : (tensor<1x2xf32>) -> ()
  }) : () -> ()
}) : () -> ()
