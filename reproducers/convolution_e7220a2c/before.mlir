"builtin.module"() ({
  "func.func"() <{function_type = (tensor<1x1x2xi32>, tensor<1x2x3xi32>) -> tensor<1x1x0xi32>, sym_name = "main"}> ({
  ^bb0(%arg0: tensor<1x1x2xi32>, %arg1: tensor<1x2x3xi32>):
    %0 = "stablehlo.reshape"(%arg0) : (tensor<1x1x2xi32>) -> tensor<1x1x1x2xi32>
    %1 = "stablehlo.concatenate"(%0) <{dimension = 2 : i64}> : (tensor<1x1x1x2xi32>) -> tensor<1x1x1x2xi32>
    %2 = "stablehlo.reshape"(%arg1) : (tensor<1x2x3xi32>) -> tensor<1x2x3x1xi32>
    %3 = "stablehlo.concatenate"(%2) <{dimension = 3 : i64}> : (tensor<1x2x3x1xi32>) -> tensor<1x2x3x1xi32>
    %4 = "stablehlo.transpose"(%3) <{permutation = array<i64: 0, 2, 3, 1>}> : (tensor<1x2x3x1xi32>) -> tensor<1x3x1x2xi32>
    %5 = "stablehlo.convolution"(%1, %4) <{batch_group_count = 1 : i64, dimension_numbers = #stablehlo.conv<[b, 0, 1, f]x[o, 0, 1, i]->[b, 0, 1, f]>, feature_group_count = 1 : i64, lhs_dilation = array<i64: 1, 1>, padding = dense<0> : tensor<2x2xi64>, rhs_dilation = array<i64: 1, 1>, window_reversal = array<i1: false, false>, window_strides = array<i64: 1, 1>}> : (tensor<1x1x1x2xi32>, tensor<1x3x1x2xi32>) -> tensor<1x0x1x1xi32>
    %6 = "stablehlo.transpose"(%5) <{permutation = array<i64: 0, 3, 1, 2>}> : (tensor<1x0x1x1xi32>) -> tensor<1x1x0x1xi32>
    %7 = "stablehlo.reshape"(%6) : (tensor<1x1x0x1xi32>) -> tensor<1x1x0xi32>
    "func.return"(%7) : (tensor<1x1x0xi32>) -> ()
  }) : () -> ()
}) : () -> ()
