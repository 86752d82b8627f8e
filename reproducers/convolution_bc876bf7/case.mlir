"builtin.module"() ({
  "func.func"() <{function_type = (tensor<1x2x1x1xf32>) -> tensor<1x1x1x2xf32>, sym_name = "main"}> ({
  ^bb0(%arg0: tensor<1x2x1x1xf32>):
    %0 = "stablehlo.constant"() <{value = dense<1.0> : tensor<1x1x2x1xf32>}> : () -> tensor<1x1x2x1xf32>
    %1 = "stablehlo.convolution"(%arg0, %0) <{batch_group_count = 1 : i64, dimension_numbers = #stablehlo.conv<[0, 1, f, b]x[0, o, 1, i]->[b, f, 0, 1]>, feature_group_count = 1 : i64, lhs_dilation = array<i64: 1, 1>, padding = dense<[[0, 0], [0, 1]]> : tensor<2x2xi64>, rhs_dilation = array<i64: 1, 1>, window_reversal = array<i1: false, false>, window_strides = array<i64: 1, 1>}> : (tensor<1x2x1x1xf32>, tensor<1x1x2x1xf32>) -> tensor<1x1x1x2xf32>
    "func.return"(%1) : (tensor<1x1x1x2xf32>) -> ()
  }) : () -> ()
}) : () -> ()
