"builtin.module"() ({
  "func.func"() <{function_type = () -> tensor<2x2xf32>, sym_name = "main"}> ({
    %0 = "stablehlo.constant"() <{value = dense<[[2.9802322e-08, 0.0], [1.0, 1.0]]> : tensor<2x2xf32>}> : () -> tensor<2x2xf32>
    %1 = "stablehlo.log_plus_one"(%0) : (tensor<2x2xf32>) -> tensor<2x2xf32>
    "func.return"(%1) : (tensor<2x2xf32>) -> ()
  }) : () -> ()
}) : () -> ()
