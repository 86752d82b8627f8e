"builtin.module"() ({
  "func.func"() <{function_type = (tensor<1x1x1xf32>, tensor<1x1x1xf32>) -> tensor<1x1x2xf32>, sym_name = "main"}> ({
  ^bb0(%arg0: tensor<1x1x1xf32>, %arg1: tensor<1x1x1xf32>):
    %0 = "tfl.pseudo_const"() <{value = dense<3> : tensor<i32>}> : () -> tensor<i32>
    %1 = "tfl.expand_dims"(%arg0, %0) : (tensor<1x1x1xf32>, tensor<i32>) -> tensor<1x1x1x1xf32>
    %2 = "tfl.pseudo_const"() <{value = dense<3> : tensor<i32>}> : () -> tensor<i32>
    %3 = "tfl.expand_dims"(%arg1, %2) : (tensor<1x1x1xf32>, tensor<i32>) -> tensor<1x1x1x1xf32>
    %4 = "tfl.pseudo_const"() <{value = dense<[0, 2, 3, 1]> : tensor<4xi32>}> : () -> tensor<4xi32>
    %5 = "tfl.transpose"(%1, %4) : (tensor<1x1x1x1xf32>, tensor<4xi32>) -> tensor<1x1x1x1xf32>
    %6 = "tfl.pseudo_const"() <{value = dense<[0, 2, 3, 1]> : tensor<4xi32>}> : () -> tensor<4xi32>
    %7 = "tfl.transpose"(%3, %6) : (tensor<1x1x1x1xf32>, tensor<4xi32>) -> tensor<1x1x1x1xf32>
    %8 = "tfl.pseudo_const"() <{value = dense<[1, 2]> : tensor<2xi32>}> : () -> tensor<2xi32>
    %9 = "tfl.reverse_v2"(%7, %8) : (tensor<1x1x1x1xf32>, tensor<2xi32>) -> tensor<1x1x1x1xf32>
    %10 = "tfl.pseudo_const"() <{value = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
    %11 = "tfl.pseudo_const"() <{value = dense<[1, 2, 1, 1]> : tensor<4xi32>}> : () -> tensor<4xi32>
    %12 = "tfl.transpose_conv"(%11, %9, %5, %10) <{padding = "SAME", stride_h = 2 : i32, stride_w = 1 : i32, fused_activation_function = "NONE"}> : (tensor<4xi32>, tensor<1x1x1x1xf32>, tensor<1x1x1x1xf32>, tensor<1xf32>) -> tensor<1x2x1x1xf32>
    %13 = "tfl.pseudo_const"() <{value = dense<[0, 3, 1, 2]> : tensor<4xi32>}> : () -> tensor<4xi32>
    %14 = "tfl.transpose"(%12, %13) : (tensor<1x2x1x1xf32>, tensor<4xi32>) -> tensor<1x1x2x1xf32>
    %15 = "tfl.squeeze"(%14) <{squeeze_dims = [3]}> : (tensor<1x1x2x1xf32>) -> tensor<1x1x2xf32>
    "func.return"(%15) : (tensor<1x1x2xf32>) -> ()
  }) : () -> ()
}) : () -> ()
