"builtin.module"() ({
  "func.func"() <{function_type = (tensor<1xi32>, tensor<i32>) -> tensor<1xi32>, sym_name = "main"}> ({
  ^bb0(%arg0: tensor<1xi32>, %arg1: tensor<i32>):
    %0 = "stablehlo.pad"(%arg0, %arg1) <{edge_padding_high = array<i64: -2>, edge_padding_low = array<i64: 2>, interior_padding = array<i64: 0>}> : (tensor<1xi32>, tensor<i32>) -> tensor<1xi32>
    "func.return"(%0) : (tensor<1xi32>) -> ()
  }) : () -> ()
}) : () -> ()
