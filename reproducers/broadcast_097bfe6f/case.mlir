"builtin.module"() ({
  "func.func"() <{function_type = (tensor<1x3x1x2xi32>) -> tensor<1x1x2x1x3xi32>, sym_name = "main"}> ({
  ^bb0(%arg0: tensor<1x3x1x2xi32>):
    %0 = "stablehlo.broadcast_in_dim"(%arg0) <{broadcast_dimensions = array<i64: 1, 4, 0, 2>}> : (tensor<1x3x1x2xi32>) -> tensor<1x1x2x1x3xi32>
    "func.return"(%0) : (tensor<1x1x2x1x3xi32>) -> ()
  }) : () -> ()
}) : () -> ()
