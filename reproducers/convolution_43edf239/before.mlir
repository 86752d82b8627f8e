"builtin.module"() ({
  "func.func"() <{function_type = (tensor<1x1x2x1xf32>, tensor<1x1x1x2xf32>) -> tensor<1x1x1x1xf32>, sym_name = "main"}> ({
  ^bb0(%arg0: tensor<1x1x2x1xf32>, %arg1: tensor<1x1x1x2xf32>):
    %0 = "stablehlo.transpose"(%arg1) <{permutation = array<i64: 1, 2, 3, 0>}> : (tensor<1x1x1x2xf32>) -> tensor<1x1x2x1xf32>
    %1 = "stablehlo.convolution"(%arg0, %0) <{batch_group_count = 1 : i64, dimension_numbers = #stablehlo.conv<[b, 0, 1, f]x[i, 0, 1, o]->[b, 0, 1, f]>, feature_group_count = 1 : i64, lhs_dilation = array<i64: 1, 1>, padding = dense<0> : tensor<2x2xi64>, rhs_dilation = array<i64: 1, 1>, window_reversal = array<i1: false, true>, window_strides = array<i64: 1, 1>}> : (tensor<1x1x2x1xf32>, tensor<1x1x2x1xf32>) -> tensor<1x1x1x1xf32>
    %2 = "stablehlo.transpose"(%1) <{permutation = array<i64: 0, 3, 1, 2>}> : (tensor<1x1x1x1xf32>) -> tensor<1x1x1x1xf32>
    "func.return"(%2) : (tensor<1x1x1x1xf32>) -> ()
  }) : () -> ()
}) : () -> ()
