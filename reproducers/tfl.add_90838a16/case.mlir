"builtin.module"() ({
  "func.func"() <{function_type = (tensor<2xf32>, tensor<f32>) -> tensor<2xf32>, sym_name = "main"}> ({
  ^bb0(%arg0: tensor<2xf32>, %arg1: tensor<f32>):
    %0 = "tfl.quantize"(%arg0) <{qtype = tensor<2x!quant.uniform<i16:f32, 1.0>>}> : (tensor<2xf32>) -> tensor<2x!quant.uniform<i16:f32, 1.0>>
    %1 = "tfl.quantize"(%arg1) <{qtype = tensor<!quant.uniform<i16:f32, 1.0>>}> : (tensor<f32>) -> tensor<!quant.uniform<i16:f32, 1.0>>
    %2 = "tfl.add"(%0, %1) <{fused_activation_function = "NONE"}> : (tensor<2x!quant.uniform<i16:f32, 1.0>>, tensor<!quant.uniform<i16:f32, 1.0>>) -> tensor<2x!quant.uniform<i16:f32, 1.0>>
    %3 = "tfl.dequantize"(%2) : (tensor<2x!quant.uniform<i16:f32, 1.0>>) -> tensor<2xf32>
    "func.return"(%3) : (tensor<2xf32>) -> ()
  }) : () -> ()
}) : () -> ()
