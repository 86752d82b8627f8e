"builtin.module"() ({
  "func.func"() <{function_type = (tensor<1x1xf32>) -> tensor<1x1xf32>, sym_name = "main"}> ({
  ^bb0(%arg0: tensor<1x1xf32>):
    %0 = "tfl.pseudo_const"() <{value = dense<[1, 0]> : tensor<2xi32>}> : () -> tensor<2xi32>
    %1 = "tfl.transpose"(%arg0, %0) : (tensor<1x1xf32>, tensor<2xi32>) -> tensor<1x1xf32>
    %2 = "tfl.pseudo_const"() <{value = dense<0.0> : tensor<1x1xf32>}> : () -> tensor<1x1xf32>
    %3 = "tfl.div"(%2, %1) <{fused_activation_function = "NONE"}> : (tensor<1x1xf32>, tensor<1x1xf32>) -> tensor<1x1xf32>
    "func.return"(%3) : (tensor<1x1xf32>) -> ()
  }) : () -> ()
}) : () -> ()
