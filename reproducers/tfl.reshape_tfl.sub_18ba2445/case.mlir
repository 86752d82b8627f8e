"builtin.module"() ({
  "func.func"() <{function_type = (tensor<1xf32>) -> tensor<f32>, sym_name = "main"}> ({
  ^bb0(%arg0: tensor<1xf32>):
    %0 = "tfl.quantize"(%arg0) <{qtype = tensor<1x!quant.uniform<i8:f32, 0.30000001192092896:-128>>}> : (tensor<1xf32>) -> tensor<1x!quant.uniform<i8:f32, 0.30000001192092896:-128>>
    %1 = "tfl.dequantize"(%0) : (tensor<1x!quant.uniform<i8:f32, 0.30000001192092896:-128>>) -> tensor<1xf32>
    %2 = "tfl.pseudo_const"() <{value = dense<> : tensor<0xi32>}> : () -> tensor<0xi32>
    %3 = "tfl.reshape"(%1, %2) : (tensor<1xf32>, tensor<0xi32>) -> tensor<f32>
    %4 = "tfl.quantize"(%3) <{qtype = tensor<!quant.uniform<i8:f32, 0.30000001192092896:-128>>}> : (tensor<f32>) -> tensor<!quant.uniform<i8:f32, 0.30000001192092896:-128>>
    %5 = "tfl.dequantize"(%4) : (tensor<!quant.uniform<i8:f32, 0.30000001192092896:-128>>) -> tensor<f32>
    %6 = "tfl.dequantize"(%4) : (tensor<!quant.uniform<i8:f32, 0.30000001192092896:-128>>) -> tensor<f32>
    %7 = "tfl.sub"(%5, %6) <{fused_activation_function = "NONE"}> : (tensor<f32>, tensor<f32>) -> tensor<f32>
    %8 = "tfl.quantize"(%7) <{qtype = tensor<!quant.uniform<i8:f32, 1.0>>}> : (tensor<f32>) -> tensor<!quant.uniform<i8:f32, 1.0>>
    %9 = "tfl.dequantize"(%8) : (tensor<!quant.uniform<i8:f32, 1.0>>) -> tensor<f32>
    "func.return"(%9) : (tensor<f32>) -> ()
  }) : () -> ()
}) : () -> ()
