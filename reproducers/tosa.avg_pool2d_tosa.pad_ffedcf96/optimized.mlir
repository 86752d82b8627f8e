"builtin.module"() ({
  "func.func"() <{function_type = (tensor<1x1x1x1xf32>) -> tensor<1x1x1x1xf32>, sym_name = "main"}> ({
  ^bb0(%arg0: tensor<1x1x1x1xf32>):
    %0 = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
    %1 = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
    %2 = "tosa.avg_pool2d"(%arg0, %0, %1) <{kernel = array<i64: 1, 2>, stride = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 1>, acc_type = f32}> : (tensor<1x1x1x1xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x1x1x1xf32>
    "func.return"(%2) : (tensor<1x1x1x1xf32>) -> ()
  }) : () -> ()
}) : () -> ()
