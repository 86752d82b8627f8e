"builtin.module"() ({
  "func.func"() <{function_type = () -> tensor<3xi32>, sym_name = "main"}> ({
    %0 = "tfl.pseudo_const"() <{value = dense<[0, 0, 1]> : tensor<3xi32>}> : () -> tensor<3xi32>
    %1 = "tfl.neg"(%0) : (tensor<3xi32>) -> tensor<3xi32>
    "func.return"(%1) : (tensor<3xi32>) -> ()
  }) : () -> ()
}) : () -> ()
