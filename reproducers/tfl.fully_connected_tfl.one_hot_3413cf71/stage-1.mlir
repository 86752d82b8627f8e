"builtin.module"() ({
  "func.func"() <{function_type = (tensor<i32>, tensor<1x5xf32>) -> tensor<1x1xf32>, sym_name = "main"}> ({
  ^bb0(%arg0: tensor<i32>, %arg1: tensor<1x5xf32>):
    %0 = "tfl.pseudo_const"() <{value = dense<1.0> : tensor<f32>}> : () -> tensor<f32>
    %1 = "tfl.pseudo_const"() <{value = dense<0.0> : tensor<f32>}> : () -> tensor<f32>
    %2 = "tfl.pseudo_const"() <{value = dense<5> : tensor<i32>}> : () -> tensor<i32>
    %3 = "tfl.one_hot"(%arg0, %2, %0, %1) <{axis = -1 : i32}> : (tensor<i32>, tensor<i32>, tensor<f32>, tensor<f32>) -> tensor<5xf32>
    %4 = "tfl.no_value"() <{value}> : () -> none
    %5 = "tfl.fully_connected"(%3, %arg1, %4) <{fused_activation_function = "NONE", weights_format = "DEFAULT", keep_num_dims = false}> : (tensor<5xf32>, tensor<1x5xf32>, none) -> tensor<1x1xf32>
    "func.return"(%5) : (tensor<1x1xf32>) -> ()
  }) : () -> ()
}) : () -> ()
