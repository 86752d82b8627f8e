"builtin.module"() ({
  "func.func"() <{function_type = (tensor<2xf32>) -> tensor<2xf32>, sym_name = "main"}> ({
  ^bb0(%arg0: tensor<2xf32>):
    %0 = "tfl.quantize"(%arg0) <{qtype = tensor<2x!quant.uniform<i16:f32, 1.0>>}> : (tensor<2xf32>) -> tensor<2x!quant.uniform<i16:f32, 1.0>>
    %1 = "tfl.dequantize"(%0) : (tensor<2x!quant.uniform<i16:f32, 1.0>>) -> tensor<2xf32>
    "func.return"(%1) : (tensor<2xf32>) -> ()
  }) : () -> ()
}) : () -> ()
