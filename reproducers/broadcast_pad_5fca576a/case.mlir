"builtin.module"() ({
  "func.func"() <{function_type = (tensor<1x2xi1>) -> tensor<2x1x2xi1>, sym_name = "main"}> ({
  ^bb0(%arg0: tensor<1x2xi1>):
    %0 = "stablehlo.constant"() <{value = dense<false> : tensor<i1>}> : () -> tensor<i1>
    %1 = "stablehlo.pad"(%arg0, %0) <{edge_padding_high = array<i64: 0, 0>, edge_padding_low = array<i64: 1, 0>, interior_padding = array<i64: 0, 0>}> : (tensor<1x2xi1>, tensor<i1>) -> tensor<2x2xi1>
    %2 = "stablehlo.broadcast_in_dim"(%1) <{broadcast_dimensions = array<i64: 2, 0>}> : (tensor<2x2xi1>) -> tensor<2x1x2xi1>
    "func.return"(%2) : (tensor<2x1x2xi1>) -> ()
  }) : () -> ()
}) : () -> ()
