"builtin.module"() ({
  "func.func"() <{function_type = () -> tensor<2xi32>, sym_name = "main"}> ({
    %0 = "tfl.pseudo_const"() <{value = dense<[0, 1]> : tensor<2xi32>}> : () -> tensor<2xi32>
    %1 = "tfl.pseudo_const"() <{value = dense<-1> : tensor<1xi32>}> : () -> tensor<1xi32>
    %2 = "tfl.reverse_v2"(%0, %1) : (tensor<2xi32>, tensor<1xi32>) -> tensor<2xi32>
    "func.return"(%2) : (tensor<2xi32>) -> ()
  }) : () -> ()
}) : () -> ()
