"builtin.module"() ({
  "func.func"() <{function_type = () -> tensor<f32>, sym_name = "main"}> ({
    %0 = "stablehlo.constant"() <{value = dense<1.4901161e-08> : tensor<f32>}> : () -> tensor<f32>
    %1 = "stablehlo.exponential_minus_one"(%0) : (tensor<f32>) -> tensor<f32>
    "func.return"(%1) : (tensor<f32>) -> ()
  }) : () -> ()
}) : () -> ()
