"builtin.module"() ({
  "func.func"() <{function_type = () -> tensor<1xi32>, sym_name = "main"}> ({
    %0 = "stablehlo.constant"() <{value = dense<0> : tensor<1xi32>}> : () -> tensor<1xi32>
    %1 = "stablehlo.constant"() <{value = dense<0> : tensor<1xi32>}> : () -> tensor<1xi32>
    %2 = "stablehlo.power"(%0, %1) : (tensor<1xi32>, tensor<1xi32>) -> tensor<1xi32>
    "func.return"(%2) : (tensor<1xi32>) -> ()
  }) : () -> ()
}) : () -> ()
