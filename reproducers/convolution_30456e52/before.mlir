"builtin.module"() ({
  "func.func"() <{function_type = (tensor<1x1x1x4xf32>) -> tensor<4x1x1x1xf32>, sym_name = "main"}> ({
  ^bb0(%arg0: tensor<1x1x1x4xf32>):
    %0 = "stablehlo.transpose"(%arg0) <{permutation = array<i64: 1, 2, 3, 0>}> : (tensor<1x1x1x4xf32>) -> tensor<1x1x4x1xf32>
    %1 = "stablehlo.constant"() <{value = dense<[[[[0.0, 0.0, 0.0, 0.0]]], [[[0.0, 0.0, 0.0, 0.0]]], [[[0.0, 0.0, 0.0, 0.0]]], [[[0.0, 0.0, 1.0, 0.0]]]]> : tensor<4x1x1x4xf32>}> : () -> tensor<4x1x1x4xf32>
    %2 = "stablehlo.convolution"(%1, %0) <{batch_group_count = 1 : i64, dimension_numbers = #stablehlo.conv<[1, f, 0, b]x[i, 0, 1, o]->[b, 0, 1, f]>, feature_group_count = 1 : i64, lhs_dilation = array<i64: 1, 1>, padding = dense<0> : tensor<2x2xi64>, rhs_dilation = array<i64: 1, 1>, window_reversal = array<i1: false, false>, window_strides = array<i64: 1, 1>}> : (tensor<4x1x1x4xf32>, tensor<1x1x4x1xf32>) -> tensor<4x1x1x1xf32>
    %3 = "stablehlo.transpose"(%2) <{permutation = array<i64: 0, 3, 1, 2>}> : (tensor<4x1x1x1xf32>) -> tensor<4x1x1x1xf32>
    "func.return"(%3) : (tensor<4x1x1x1xf32>) -> ()
  }) : () -> ()
}) : () -> ()
