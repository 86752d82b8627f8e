"builtin.module"() ({
  "func.func"() <{function_type = (tensor<f32>, tensor<f32>) -> tensor<1xf32>, sym_name = "main"}> ({
  ^bb0(%arg0: tensor<f32>, %arg1: tensor<f32>):
    %0 = "tfl.add"(%arg0, %arg1) <{fused_activation_function = "NONE"}> : (tensor<f32>, tensor<f32>) -> tensor<f32>
    %1 = "tfl.pseudo_const"() <{value = dense<-1.0> : tensor<f32>}> : () -> tensor<f32>
    %2 = "tfl.maximum"(%0, %1) : (tensor<f32>, tensor<f32>) -> tensor<f32>
    %3 = "tfl.pseudo_const"() <{value = dense<1.0> : tensor<1xf32>}> : () -> tensor<1xf32>
    %4 = "tfl.minimum"(%2, %3) : (tensor<f32>, tensor<1xf32>) -> tensor<1xf32>
    "func.return"(%4) : (tensor<1xf32>) -> ()
  }) : () -> ()
}) : () -> ()
