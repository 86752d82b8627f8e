"builtin.module"() ({
  "func.func"() <{function_type = (tensor<1x2x2xi32>) -> tensor<2x1x2xi32>, sym_name = "main"}> ({
  ^bb0(%arg0: tensor<1x2x2xi32>):
    %0 = "stablehlo.broadcast_in_dim"(%arg0) <{broadcast_dimensions = array<i64: 1, 2, 0>}> : (tensor<1x2x2xi32>) -> tensor<2x1x2xi32>
    "func.return"(%0) : (tensor<2x1x2xi32>) -> ()
  }) : () -> ()
}) : () -> ()
