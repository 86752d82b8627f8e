"builtin.module"() ({
  "func.func"() <{function_type = (tensor<f32>) -> tensor<1xf32>, sym_name = "main"}> ({
  ^bb0(%arg0: tensor<f32>):
    %0 = "tfl.pseudo_const"() <{value = dense<0.0> : tensor<f32>}> : () -> tensor<f32>
    %1 = "tfl.maximum"(%arg0, %0) : (tensor<f32>, tensor<f32>) -> tensor<f32>
    %2 = "tfl.pseudo_const"() <{value = dense<1.0> : tensor<1xf32>}> : () -> tensor<1xf32>
    %3 = "tfl.minimum"(%1, %2) : (tensor<f32>, tensor<1xf32>) -> tensor<1xf32>
    "func.return"(%3) : (tensor<1xf32>) -> ()
  }) : () -> ()
}) : () -> ()
