"builtin.module"() ({
  "func.func"() <{function_type = (tensor<2xi32>) -> tensor<3xi32>, sym_name = "main"}> ({
  ^bb0(%arg0: tensor<2xi32>):
    %0 = "stablehlo.constant"() <{value = dense<0> : tensor<i32>}> : () -> tensor<i32>
    %1 = "stablehlo.pad"(%arg0, %0) <{edge_padding_high = array<i64: -1>, edge_padding_low = array<i64: 1>, interior_padding = array<i64: 0>}> : (tensor<2xi32>, tensor<i32>) -> tensor<2xi32>
    %2 = "stablehlo.constant"() <{value = dense<0> : tensor<i32>}> : () -> tensor<i32>
    %3 = "stablehlo.pad"(%1, %2) <{edge_padding_high = array<i64: 0>, edge_padding_low = array<i64: 0>, interior_padding = array<i64: 1>}> : (tensor<2xi32>, tensor<i32>) -> tensor<3xi32>
    "func.return"(%3) : (tensor<3xi32>) -> ()
  }) : () -> ()
}) : () -> ()
