"builtin.module"() ({
  "func.func"() <{function_type = () -> tensor<2x2xf32>, sym_name = "main"}> ({
    %0 = "stablehlo.constant"() <{value = dense<[[0.0, 0.0], [0.6931472, 0.6931472]]> : tensor<2x2xf32>}> : () -> tensor<2x2xf32>
    "func.return"(%0) : (tensor<2x2xf32>) -> ()
  }) : () -> ()
}) : () -> ()
