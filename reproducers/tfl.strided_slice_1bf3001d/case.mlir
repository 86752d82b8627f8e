"builtin.module"() ({
  "func.func"() <{function_type = (tensor<1x1x1x1x1x1xi32>) -> tensor<1x1x1x1x1x1xi32>, sym_name = "main"}> ({
  ^bb0(%arg0: tensor<1x1x1x1x1x1xi32>):
    %0 = "tfl.pseudo_const"() <{value = dense<0> : tensor<6xi32>}> : () -> tensor<6xi32>
    %1 = "tfl.pseudo_const"() <{value = dense<[1, 1, 1, 1, 2, 1]> : tensor<6xi32>}> : () -> tensor<6xi32>
    %2 = "tfl.pseudo_const"() <{value = dense<1> : tensor<6xi32>}> : () -> tensor<6xi32>
    %3 = "tfl.strided_slice"(%arg0, %0, %1, %2) <{begin_mask = 0 : i32, end_mask = 0 : i32, ellipsis_mask = 0 : i32, new_axis_mask = 0 : i32, shrink_axis_mask = 0 : i32, offset = false}> : (tensor<1x1x1x1x1x1xi32>, tensor<6xi32>, tensor<6xi32>, tensor<6xi32>) -> tensor<1x1x1x1x1x1xi32>
    "func.return"(%3) : (tensor<1x1x1x1x1x1xi32>) -> ()
  }) : () -> ()
}) : () -> ()
