"builtin.module"() ({
  "func.func"() <{function_type = (tensor<f32>) -> tensor<f32>, sym_name = "main"}> ({
  ^bb0(%arg0: tensor<f32>):
    %0 = "tfl.neg"(%arg0) : (tensor<f32>) -> tensor<f32>
    %1 = "tfl.pseudo_const"() <{value = dense<3.4028235e+38> : tensor<f32>}> : () -> tensor<f32>
    %2 = "tfl.maximum"(%0, %1) : (tensor<f32>, tensor<f32>) -> tensor<f32>
    "func.return"(%2) : (tensor<f32>) -> ()
  }) : () -> ()
}) : () -> ()
