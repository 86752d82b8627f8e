"builtin.module"() ({
  "func.func"() <{function_type = () -> tensor<2xi32>, sym_name = "main"}> ({
    %0 = "tfl.pseudo_const"() <{value = dense<0> : tensor<i32>}> : () -> tensor<i32>
    %1 = "tfl.pseudo_const"() <{value = dense<0> : tensor<2xi32>}> : () -> tensor<2xi32>
    %2 = "tfl.pow"(%0, %1) : (tensor<i32>, tensor<2xi32>) -> tensor<2xi32>
    "func.return"(%2) : (tensor<2xi32>) -> ()
  }) : () -> ()
}) : () -> ()
