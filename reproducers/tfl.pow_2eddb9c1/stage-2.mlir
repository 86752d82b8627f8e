"builtin.module"() ({
  "func.func"() <{function_type = (tensor<2xf32>, tensor<f32>) -> tensor<2xf32>, sym_name = "main"}> ({
  ^bb0(%arg0: tensor<2xf32>, %arg1: tensor<f32>):
    %0 = "tfl.pow"(%arg0, %arg1) : (tensor<2xf32>, tensor<f32>) -> tensor<2xf32>
    "func.return"(%0) : (tensor<2xf32>) -> ()
  }) : () -> ()
}) : () -> ()
