"builtin.module"() ({
  "func.func"() <{function_type = (tensor<1x1xi32>) -> tensor<1x1xi32>, sym_name = "main"}> ({
  ^bb0(%arg0: tensor<1x1xi32>):
    %0 = "tfl.pseudo_const"() <{value = dense<[[0, 0], [1, 0]]> : tensor<2x2xi32>}> : () -> tensor<2x2xi32>
    %1 = "tfl.gather_nd"(%arg0, %0) : (tensor<1x1xi32>, tensor<2x2xi32>) -> tensor<2xi32>
    %2 = "tfl.pseudo_const"() <{value = dense<[1, 2]> : tensor<2xi32>}> : () -> tensor<2xi32>
    %3 = "tfl.reshape"(%1, %2) : (tensor<2xi32>, tensor<2xi32>) -> tensor<1x2xi32>
    %4 = "tfl.pseudo_const"() <{value = dense<0> : tensor<2xi32>}> : () -> tensor<2xi32>
    %5 = "tfl.pseudo_const"() <{value = dense<1> : tensor<2xi32>}> : () -> tensor<2xi32>
    %6 = "tfl.slice"(%3, %4, %5) : (tensor<1x2xi32>, tensor<2xi32>, tensor<2xi32>) -> tensor<1x1xi32>
    "func.return"(%6) : (tensor<1x1xi32>) -> ()
  }) : () -> ()
}) : () -> ()
