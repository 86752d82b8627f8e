"builtin.module"() ({
  "func.func"() <{function_type = () -> tensor<2x2xf32>, sym_name = "main"}> ({
    %0 = "tfl.pseudo_const"() <{value = dense<[[2.9802322e-08, 0.0], [1.0, 1.0]]> : tensor<2x2xf32>}> : () -> tensor<2x2xf32>
    %1 = "tfl.pseudo_const"() <{value = dense<1.0> : tensor<f32>}> : () -> tensor<f32>
    %2 = "tfl.add"(%0, %1) <{fused_activation_function = "NONE"}> : (tensor<2x2xf32>, tensor<f32>) -> tensor<2x2xf32>
    %3 = "tfl.log"(%2) : (tensor<2x2xf32>) -> tensor<2x2xf32>
    "func.return"(%3) : (tensor<2x2xf32>) -> ()
  }) : () -> ()
}) : () -> ()
