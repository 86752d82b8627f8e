"builtin.module"() ({
  "func.func"() <{function_type = (tensor<1x1x1x1xi8>, tensor<1x1x1x1xi8>, tensor<1xi32>) -> tensor<1x1x2x1xi32>, sym_name = "main"}> ({
  ^bb0(%arg0: tensor<1x1x1x1xi8>, %arg1: tensor<1x1x1x1xi8>, %arg2: tensor<1xi32>):
    %0 = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
    %1 = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
    %2 = "tosa.depthwise_conv2d"(%arg0, %arg1, %arg2, %0, %1) <{pad = array<i64: 0, 0, 1, 0>, stride = array<i64: 1, 1>, acc_type = i32, dilation = array<i64: 1, 1>}> : (tensor<1x1x1x1xi8>, tensor<1x1x1x1xi8>, tensor<1xi32>, tensor<1xi8>, tensor<1xi8>) -> tensor<1x1x2x1xi32>
    "func.return"(%2) : (tensor<1x1x2x1xi32>) -> ()
  }) : () -> ()
}) : () -> ()
