"builtin.module"() ({
  "func.func"() <{function_type = (tensor<1x1x1xf32>, tensor<1x1x1xf32>) -> tensor<1x1x2xf32>, sym_name = "main"}> ({
  ^bb0(%arg0: tensor<1x1x1xf32>, %arg1: tensor<1x1x1xf32>):
    %0 = "stablehlo.reshape"(%arg0) : (tensor<1x1x1xf32>) -> tensor<1x1x1x1xf32>
    %1 = "stablehlo.concatenate"(%0) <{dimension = 3 : i64}> : (tensor<1x1x1x1xf32>) -> tensor<1x1x1x1xf32>
    %2 = "stablehlo.reshape"(%arg1) : (tensor<1x1x1xf32>) -> tensor<1x1x1x1xf32>
    %3 = "stablehlo.concatenate"(%2) <{dimension = 3 : i64}> : (tensor<1x1x1x1xf32>) -> tensor<1x1x1x1xf32>
    %4 = "stablehlo.transpose"(%1) <{permutation = array<i64: 0, 2, 3, 1>}> : (tensor<1x1x1x1xf32>) -> tensor<1x1x1x1xf32>
    %5 = "stablehlo.transpose"(%3) <{permutation = array<i64: 0, 2, 3, 1>}> : (tensor<1x1x1x1xf32>) -> tensor<1x1x1x1xf32>
    %6 = "stablehlo.convolution"(%4, %5) <{batch_group_count = 1 : i64, dimension_numbers = #stablehlo.conv<[b, 0, 1, f]x[o, 0, 1, i]->[b, 0, 1, f]>, feature_group_count = 1 : i64, lhs_dilation = array<i64: 2, 1>, padding = dense<[[1, 0], [0, 0]]> : tensor<2x2xi64>, rhs_dilation = array<i64: 1, 1>, window_reversal = array<i1: false, false>, window_strides = array<i64: 1, 1>}> : (tensor<1x1x1x1xf32>, tensor<1x1x1x1xf32>) -> tensor<1x2x1x1xf32>
    %7 = "stablehlo.transpose"(%6) <{permutation = array<i64: 0, 3, 1, 2>}> : (tensor<1x2x1x1xf32>) -> tensor<1x1x2x1xf32>
    %8 = "stablehlo.reshape"(%7) : (tensor<1x1x2x1xf32>) -> tensor<1x1x2xf32>
    "func.return"(%8) : (tensor<1x1x2xf32>) -> ()
  }) : () -> ()
}) : () -> ()
