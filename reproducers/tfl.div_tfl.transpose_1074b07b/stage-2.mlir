"builtin.module"() ({
  "func.func"() <{function_type = (tensor<1x1xf32>) -> tensor<1x1xf32>, sym_name = "main"}> ({
  ^bb0(%arg0: tensor<1x1xf32>):
    %0 = "tfl.pseudo_const"() <{value = dense<0x7F800000> : tensor<1x1xf32>}> : () -> tensor<1x1xf32>
    %1 = "tfl.mul"(%arg0, %0) <{fused_activation_function = "NONE"}> : (tensor<1x1xf32>, tensor<1x1xf32>) -> tensor<1x1xf32>
    "func.return"(%1) : (tensor<1x1xf32>) -> ()
  }) : () -> ()
}) : () -> ()
