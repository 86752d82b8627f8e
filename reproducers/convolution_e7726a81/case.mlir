"builtin.module"() ({
  "func.func"() <{function_type = (tensor<7x1x2xi32>, tensor<7x2x1xi32>) -> tensor<1x7x1xi32>, sym_name = "main"}> ({
  ^bb0(%arg0: tensor<7x1x2xi32>, %arg1: tensor<7x2x1xi32>):
    %0 = "stablehlo.convolution"(%arg0, %arg1) <{batch_group_count = 7 : i64, dimension_numbers = #stablehlo.conv<[b, 0, f]x[o, i, 0]->[b, f, 0]>, feature_group_count = 1 : i64, lhs_dilation = array<i64: 1>, padding = dense<0> : tensor<1x2xi64>, rhs_dilation = array<i64: 1>, window_reversal = array<i1: false>, window_strides = array<i64: 1>}> : (tensor<7x1x2xi32>, tensor<7x2x1xi32>) -> tensor<1x7x1xi32>
    "func.return"(%0) : (tensor<1x7x1xi32>) -> ()
  }) : () -> ()
}) : () -> ()
