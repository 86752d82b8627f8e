"builtin.module"() ({
  "func.func"() <{function_type = () -> tensor<1xi32>, sym_name = "main"}> ({
    %0 = "tfl.pseudo_const"() <{value = dense<0> : tensor<1xi32>}> : () -> tensor<1xi32>
    %1 = "tfl.pow"(%0, %0) : (tensor<1xi32>, tensor<1xi32>) -> tensor<1xi32>
    "func.return"(%1) : (tensor<1xi32>) -> ()
  }) : () -> ()
}) : () -> ()
