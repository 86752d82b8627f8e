"builtin.module"() ({
  "func.func"() <{function_type = () -> tensor<1xi32>, sym_name = "main"}> ({
    %0 = "stablehlo.constant"() <{value = dense<0> : tensor<1xi32>}> : () -> tensor<1xi32>
    "func.return"(%0) : (tensor<1xi32>) -> ()
  }) : () -> ()
}) : () -> ()
