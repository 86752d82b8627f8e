"builtin.module"() ({
  "func.func"() <{function_type = (tensor<1xf32>, tensor<1xf32>, tensor<i32>) -> tensor<f32>, sym_name = "main"}> ({
  ^bb0(%arg0: tensor<1xf32>, %arg1: tensor<1xf32>, %arg2: tensor<i32>):
    %0 = "tfl.exp"(%arg0) : (tensor<1xf32>) -> tensor<1xf32>
    %1 = "tfl.floor_mod"(%0, %arg1) : (tensor<1xf32>, tensor<1xf32>) -> tensor<1xf32>
    %2 = "tfl.pseudo_const"() <{value = dense<1> : tensor<1xi32>}> : () -> tensor<1xi32>
    %3 = "tfl.reshape"(%arg2, %2) : (tensor<i32>, tensor<1xi32>) -> tensor<1xi32>
    %4 = "tfl.gather_nd"(%1, %3) : (tensor<1xf32>, tensor<1xi32>) -> tensor<f32>
    "func.return"(%4) : (tensor<f32>) -> ()
  }) : () -> ()
}) : () -> ()
