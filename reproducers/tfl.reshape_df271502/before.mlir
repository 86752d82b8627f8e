"builtin.module"() ({
  "func.func"() <{function_type = () -> tensor<2xf32>, sym_name = "main"}> ({
    %0 = "tfl.pseudo_const"() <{value = dense<[0.0, 8.0]> : tensor<2xf32>}> : () -> tensor<2xf32>
    %1 = "tfl.quantize"(%0) <{qtype = tensor<2x!quant.uniform<i8:f32, 1.0:120>>}> : (tensor<2xf32>) -> tensor<2x!quant.uniform<i8:f32, 1.0:120>>
    %2 = "tfl.dequantize"(%1) : (tensor<2x!quant.uniform<i8:f32, 1.0:120>>) -> tensor<2xf32>
    "func.return"(%2) : (tensor<2xf32>) -> ()
  }) : () -> ()
}) : () -> ()
