"builtin.module"() ({
  "func.func"() <{function_type = () -> tensor<f32>, sym_name = "main"}> ({
    %0 = "tfl.pseudo_const"() <{value = dense<1.4901161e-08> : tensor<f32>}> : () -> tensor<f32>
    %1 = "tfl.exp"(%0) : (tensor<f32>) -> tensor<f32>
    %2 = "tfl.pseudo_const"() <{value = dense<1.0> : tensor<f32>}> : () -> tensor<f32>
    %3 = "tfl.sub"(%1, %2) <{fused_activation_function = "NONE"}> : (tensor<f32>, tensor<f32>) -> tensor<f32>
    "func.return"(%3) : (tensor<f32>) -> ()
  }) : () -> ()
}) : () -> ()
