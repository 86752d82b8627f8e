"builtin.module"() ({
  "func.func"() <{function_type = () -> tensor<2xi32>, sym_name = "main"}> ({
    %0 = "tfl.pseudo_const"() <{value = dense<[0, 1072693248]> : tensor<2xi32>}> : () -> tensor<2xi32>
    "func.return"(%0) : (tensor<2xi32>) -> ()
  }) : () -> ()
}) : () -> ()
