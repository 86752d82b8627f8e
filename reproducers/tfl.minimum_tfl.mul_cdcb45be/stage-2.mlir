"builtin.module"() ({
  "func.func"() <{function_type = (tensor<2xf32>, tensor<1xf32>) -> tensor<2xf32>, sym_name = "main"}> ({
  ^bb0(%arg0: tensor<2xf32>, %arg1: tensor<1xf32>):
    %0 = "tfl.pseudo_const"() <{value = dense<0.0> : tensor<f32>}> : () -> tensor<f32>
    %1 = "tfl.mul"(%arg0, %0) <{fused_activation_function = "RELU"}> : (tensor<2xf32>, tensor<f32>) -> tensor<2xf32>
    %2 = "tfl.minimum"(%1, %arg1) : (tensor<2xf32>, tensor<1xf32>) -> tensor<2xf32>
    "func.return"(%2) : (tensor<2xf32>) -> ()
  }) : () -> ()
}) : () -> ()
