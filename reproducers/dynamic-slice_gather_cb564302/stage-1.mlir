"builtin.module"() ({
  "func.func"() <{function_type = (tensor<1x1xi32>) -> tensor<1x1xi32>, sym_name = "main"}> ({
  ^bb0(%arg0: tensor<1x1xi32>):
    %0 = "tfl.pseudo_const"() <{value = dense<[[0, 0], [1, 0]]> : tensor<2x2xi32>}> : () -> tensor<2x2xi32>
    %1 = "tfl.gather_nd"(%arg0, %0) : (tensor<1x1xi32>, tensor<2x2xi32>) -> tensor<2xi32>
    %2 = "tfl.pseudo_const"() <{value = dense<[2, 1]> : tensor<2xi32>}> : () -> tensor<2xi32>
    %3 = "tfl.reshape"(%1, %2) : (tensor<2xi32>, tensor<2xi32>) -> tensor<2x1xi32>
    %4 = "tfl.pseudo_const"() <{value = dense<[1, 0]> : tensor<2xi32>}> : () -> tensor<2xi32>
    %5 = "tfl.transpose"(%3, %4) : (tensor<2x1xi32>, tensor<2xi32>) -> tensor<1x2xi32>
    %6 = "tfl.pseudo_const"() <{value = dense<0> : tensor<2xi32>}> : () -> tensor<2xi32>
    %7 = "tfl.pseudo_const"() <{value = dense<1> : tensor<2xi32>}> : () -> tensor<2xi32>
    %8 = "tfl.pseudo_const"() <{value = dense<1> : tensor<2xi32>}> : () -> tensor<2xi32>
    %9 = "tfl.strided_slice"(%5, %6, %7, %8) <{begin_mask = 0 : i32, end_mask = 0 : i32, ellipsis_mask = 0 : i32, new_axis_mask = 0 : i32, shrink_axis_mask = 0 : i32, offset = false}> : (tensor<1x2xi32>, tensor<2xi32>, tensor<2xi32>, tensor<2xi32>) -> tensor<1x1xi32>
    "func.return"(%9) : (tensor<1x1xi32>) -> ()
  }) : () -> ()
}) : () -> ()
