"builtin.module"() ({
  "func.func"() <{function_type = () -> tensor<3xi32>, sym_name = "main"}> ({
    %0 = "stablehlo.constant"() <{value = dense<[0, 1, 0]> : tensor<3xi32>}> : () -> tensor<3xi32>
    "func.return"(%0) : (tensor<3xi32>) -> ()
  }) : () -> ()
}) : () -> ()
