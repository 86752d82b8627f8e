"builtin.module"() ({
  "func.func"() <{function_type = (tensor<1xf32>, tensor<i32>) -> tensor<f32>, sym_name = "main"}> ({
  ^bb0(%arg0: tensor<1xf32>, %arg1: tensor<i32>):
    %0 = "tfl.pseudo_const"() <{value = dense<0xFF800000> : tensor<1xf32>}> : () -> tensor<1xf32>
    %1 = "tfl.add"(%arg0, %0) <{fused_activation_function = "NONE"}> : (tensor<1xf32>, tensor<1xf32>) -> tensor<1xf32>
    %2 = "tfl.pseudo_const"() <{value = dense<1> : tensor<1xi32>}> : () -> tensor<1xi32>
    %3 = "tfl.reshape"(%arg1, %2) : (tensor<i32>, tensor<1xi32>) -> tensor<1xi32>
    %4 = "tfl.gather_nd"(%1, %3) : (tensor<1xf32>, tensor<1xi32>) -> tensor<f32>
    "func.return"(%4) : (tensor<f32>) -> ()
  }) : () -> ()
}) : () -> ()
