"builtin.module"() ({
  "func.func"() <{function_type = (tensor<4xf32>) -> tensor<1xf32>, sym_name = "main"}> ({
  ^bb0(%arg0: tensor<4xf32>):
    %0 = "tfl.pseudo_const"() <{value = dense<0> : tensor<1xi32>}> : () -> tensor<1xi32>
    %1 = "tfl.sum"(%arg0, %0) <{keep_dims = false}> : (tensor<4xf32>, tensor<1xi32>) -> tensor<f32>
    %2 = "tfl.pseudo_const"() <{value = dense<0.25> : tensor<1xf32>}> : () -> tensor<1xf32>
    %3 = "tfl.mul"(%1, %2) <{fused_activation_function = "NONE"}> : (tensor<f32>, tensor<1xf32>) -> tensor<1xf32>
    "func.return"(%3) : (tensor<1xf32>) -> ()
  }) : () -> ()
}) : () -> ()
