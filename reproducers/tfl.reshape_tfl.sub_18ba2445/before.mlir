"builtin.module"() ({
  "func.func"() <{function_type = (tensor<1xf32>) -> tensor<f32>, sym_name = "main"}> ({
  ^bb0(%arg0: tensor<1xf32>):
    %0 = "tfl.quantize"(%arg0) <{qtype = tensor<1x!quant.uniform<i8:f32, 0.30000001192092896:-128>>}> : (tensor<1xf32>) -> tensor<1x!quant.uniform<i8:f32, 0.30000001192092896:-128>>
    %1 = "tfl.pseudo_const"() <{value = dense<> : tensor<0xi32>}> : () -> tensor<0xi32>
    %2 = "tfl.reshape"(%0, %1) : (tensor<1x!quant.uniform<i8:f32, 0.30000001192092896:-128>>, tensor<0xi32>) -> tensor<!quant.uniform<i8:f32, 0.30000001192092896:-128>>
    %3 = "tfl.sub"(%2, %2) <{fused_activation_function = "NONE"}> : (tensor<!quant.uniform<i8:f32, 0.30000001192092896:-128>>, tensor<!quant.uniform<i8:f32, 0.30000001192092896:-128>>) -> tensor<!quant.uniform<i8:f32, 1.0>>
    %4 = "tfl.dequantize"(%3) : (tensor<!quant.uniform<i8:f32, 1.0>>) -> tensor<f32>
    "func.return"(%4) : (tensor<f32>) -> ()
  }) : () -> ()
}) : () -> ()
