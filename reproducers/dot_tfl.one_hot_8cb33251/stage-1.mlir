"builtin.module"() ({
  "func.func"() <{function_type = (tensor<1xi32>, tensor<1x1xf32>) -> tensor<1x1xf32>, sym_name = "main"}> ({
  ^bb0(%arg0: tensor<1xi32>, %arg1: tensor<1x1xf32>):
    %0 = "tfl.pseudo_const"() <{value = dense<1> : tensor<2xi32>}> : () -> tensor<2xi32>
    %1 = "tfl.reshape"(%arg0, %0) : (tensor<1xi32>, tensor<2xi32>) -> tensor<1x1xi32>
    %2 = "tfl.pseudo_const"() <{value = dense<0> : tensor<1x1xi32>}> : () -> tensor<1x1xi32>
    %3 = "tfl.equal"(%1, %2) : (tensor<1x1xi32>, tensor<1x1xi32>) -> tensor<1x1xi1>
    %4 = "tfl.pseudo_const"() <{value = dense<true> : tensor<i1>}> : () -> tensor<i1>
    %5 = "tfl.pseudo_const"() <{value = dense<false> : tensor<i1>}> : () -> tensor<i1>
    %6 = "tfl.select_v2"(%3, %4, %5) : (tensor<1x1xi1>, tensor<i1>, tensor<i1>) -> tensor<1x1xi1>
    %7 = "tfl.cast"(%6) : (tensor<1x1xi1>) -> tensor<1x1xf32>
    %8 = "tfl.pseudo_const"() <{value = dense<[1, 0]> : tensor<2xi32>}> : () -> tensor<2xi32>
    %9 = "tfl.transpose"(%arg1, %8) : (tensor<1x1xf32>, tensor<2xi32>) -> tensor<1x1xf32>
    %10 = "tfl.batch_matmul"(%7, %9) <{adj_x = false, adj_y = false}> : (tensor<1x1xf32>, tensor<1x1xf32>) -> tensor<1x1xf32>
    "func.return"(%10) : (tensor<1x1xf32>) -> ()
  }) : () -> ()
}) : () -> ()
