"builtin.module"() ({
  "func.func"() <{function_type = (tensor<1x2x1x1xi32>, tensor<1x2x3x1xi32>) -> tensor<1x1x0x1xi32>, sym_name = "main"}> ({
  ^bb0(%arg0: tensor<1x2x1x1xi32>, %arg1: tensor<1x2x3x1xi32>):
    %0 = "stablehlo.transpose"(%arg0) <{permutation = array<i64: 0, 2, 3, 1>}> : (tensor<1x2x1x1xi32>) -> tensor<1x1x1x2xi32>
    %1 = "stablehlo.transpose"(%arg1) <{permutation = array<i64: 0, 2, 3, 1>}> : (tensor<1x2x3x1xi32>) -> tensor<1x3x1x2xi32>
    %2 = "stablehlo.convolution"(%0, %1) <{batch_group_count = 1 : i64, dimension_numbers = #stablehlo.conv<[b, 0, 1, f]x[o, 0, 1, i]->[b, 0, 1, f]>, feature_group_count = 1 : i64, lhs_dilation = array<i64: 1, 1>, padding = dense<0> : tensor<2x2xi64>, rhs_dilation = array<i64: 1, 1>, window_reversal = array<i1: false, true>, window_strides = array<i64: 1, 1>}> : (tensor<1x1x1x2xi32>, tensor<1x3x1x2xi32>) -> tensor<1x0x1x1xi32>
    %3 = "stablehlo.transpose"(%2) <{permutation = array<i64: 0, 3, 1, 2>}> : (tensor<1x0x1x1xi32>) -> tensor<1x1x0x1xi32>
    "func.return"(%3) : (tensor<1x1x0x1xi32>) -> ()
  }) : () -> ()
}) : () -> ()
