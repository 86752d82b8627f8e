"builtin.module"() ({
  "func.func"() <{function_type = () -> (tensor<3xi32>, tensor<i32>), sym_name = "main"}> ({
    %0 = "tfl.pseudo_const"() <{value = dense<[0, 0, 1]> : tensor<3xi32>}> : () -> tensor<3xi32>
    %1 = "tfl.pseudo_const"() <{value = dense<-1> : tensor<1xi32>}> : () -> tensor<1xi32>
    %2 = "tfl.reverse_v2"(%0, %1) : (tensor<3xi32>, tensor<1xi32>) -> tensor<3xi32>
    %3 = "tfl.pseudo_const"() <{value = dense<0> : tensor<i32>}> : () -> tensor<i32>
    "func.return"(%2, %3) : (tensor<3xi32>, tensor<i32>) -> ()
  }) : () -> ()
}) : () -> ()
