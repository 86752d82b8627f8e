"builtin.module"() ({
  "func.func"() <{function_type = (tensor<1x1x1x2xi32>, tensor<1x1x1x2xi32>) -> tensor<1x1x1x1xi32>, sym_name = "main"}> ({
  ^bb0(%arg0: tensor<1x1x1x2xi32>, %arg1: tensor<1x1x1x2xi32>):
    %0 = "stablehlo.convolution"(%arg0, %arg1) <{batch_group_count = 1 : i64, dimension_numbers = #stablehlo.conv<[b, 0, 1, f]x[o, 1, 0, i]->[b, f, 0, 1]>, feature_group_count = 1 : i64, lhs_dilation = array<i64: 1, 1>, padding = dense<0> : tensor<2x2xi64>, rhs_dilation = array<i64: 1, 1>, window_reversal = array<i1: false, false>, window_strides = array<i64: 1, 1>}> : (tensor<1x1x1x2xi32>, tensor<1x1x1x2xi32>) -> tensor<1x1x1x1xi32>
    "func.return"(%0) : (tensor<1x1x1x1xi32>) -> ()
  }) : () -> ()
}) : () -> ()
