"builtin.module"() ({
  "func.func"() <{function_type = (tensor<1x1x1x1xf32>) -> tensor<1x1x1x1xf32>, sym_name = "main"}> ({
  ^bb0(%arg0: tensor<1x1x1x1xf32>):
    %0 = "tosa.const_shape"() <{values = dense<[0, 0, 0, 0, 0, 1, 0, 0]> : tensor<8xindex>}> : () -> !tosa.shape<8>
    %1 = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
    %2 = "tosa.pad"(%arg0, %0, %1) : (tensor<1x1x1x1xf32>, !tosa.shape<8>, tensor<1xf32>) -> tensor<1x1x2x1xf32>
    %3 = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
    %4 = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
    %5 = "tosa.avg_pool2d"(%2, %3, %4) <{kernel = array<i64: 1, 2>, stride = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>, acc_type = f32}> : (tensor<1x1x2x1xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x1x1x1xf32>
    "func.return"(%5) : (tensor<1x1x1x1xf32>) -> ()
  }) : () -> ()
}) : () -> ()
