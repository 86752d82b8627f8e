"builtin.module"() ({
  "func.func"() <{function_type = () -> tensor<3xi32>, sym_name = "main"}> ({
    %0 = "stablehlo.constant"() <{value = dense<1> : tensor<1xi32>}> : () -> tensor<1xi32>
    %1 = "stablehlo.constant"() <{value = dense<0> : tensor<i32>}> : () -> tensor<i32>
    %2 = "stablehlo.pad"(%0, %1) <{edge_padding_high = array<i64: 0>, edge_padding_low = array<i64: 1>, interior_padding = array<i64: 0>}> : (tensor<1xi32>, tensor<i32>) -> tensor<2xi32>
    %3 = "stablehlo.constant"() <{value = dense<0> : tensor<i32>}> : () -> tensor<i32>
    %4 = "stablehlo.pad"(%2, %3) <{edge_padding_high = array<i64: 0>, edge_padding_low = array<i64: 0>, interior_padding = array<i64: 1>}> : (tensor<2xi32>, tensor<i32>) -> tensor<3xi32>
    "func.return"(%4) : (tensor<3xi32>) -> ()
  }) : () -> ()
}) : () -> ()
