"builtin.module"() ({
  "func.func"() <{function_type = (tensor<f32>) -> tensor<f32>, sym_name = "main"}> ({
  ^bb0(%arg0: tensor<f32>):
    %0 = "tfl.sin"(%arg0) : (tensor<f32>) -> tensor<f32>
    %1 = "tfl.cos"(%arg0) : (tensor<f32>) -> tensor<f32>
    %2 = "tfl.div"(%0, %1) <{fused_activation_function = "NONE"}> : (tensor<f32>, tensor<f32>) -> tensor<f32>
    "func.return"(%2) : (tensor<f32>) -> ()
  }) : () -> ()
}) : () -> ()
