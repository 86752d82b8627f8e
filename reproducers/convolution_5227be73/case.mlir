"builtin.module"() ({
  "func.func"() <{function_type = (tensor<1x4xi32>, tensor<2x2xi32>) -> tensor<1x2xi32>, sym_name = "main"}> ({
  ^bb0(%arg0: tensor<1x4xi32>, %arg1: tensor<2x2xi32>):
    %0 = "stablehlo.convolution"(%arg0, %arg1) <{batch_group_count = 1 : i64, dimension_numbers = #stablehlo.conv<[b, f]x[o, i]->[b, f]>, feature_group_count = 2 : i64, lhs_dilation = array<i64>, padding = dense<> : tensor<0x2xi64>, rhs_dilation = array<i64>, window_reversal = array<i1>, window_strides = array<i64>}> : (tensor<1x4xi32>, tensor<2x2xi32>) -> tensor<1x2xi32>
    "func.return"(%0) : (tensor<1x2xi32>) -> ()
  }) : () -> ()
}) : () -> ()
