"builtin.module"() ({
  "func.func"() <{function_type = () -> tensor<f32>, sym_name = "main"}> ({
    %0 = "tfl.pseudo_const"() <{value = dense<2.9802322e-08> : tensor<f32>}> : () -> tensor<f32>
    %1 = "tfl.pseudo_const"() <{value = dense<1.0> : tensor<f32>}> : () -> tensor<f32>
    %2 = "tfl.add"(%0, %1) <{fused_activation_function = "NONE"}> : (tensor<f32>, tensor<f32>) -> tensor<f32>
    %3 = "tfl.log"(%2) : (tensor<f32>) -> tensor<f32>
    "func.return"(%3) : (tensor<f32>) -> ()
  }) : () -> ()
}) : () -> ()
