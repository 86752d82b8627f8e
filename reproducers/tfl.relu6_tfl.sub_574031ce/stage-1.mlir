"builtin.module"() ({
  "func.func"() <{function_type = (tensor<f32>, tensor<f32>) -> tensor<f32>, sym_name = "main"}> ({
  ^bb0(%arg0: tensor<f32>, %arg1: tensor<f32>):
    %0 = "tfl.quantize"(%arg0) <{qtype = tensor<!quant.uniform<i8:f32, 1.0>>}> : (tensor<f32>) -> tensor<!quant.uniform<i8:f32, 1.0>>
    %1 = "tfl.quantize"(%arg1) <{qtype = tensor<!quant.uniform<i8:f32, 1.0>>}> : (tensor<f32>) -> tensor<!quant.uniform<i8:f32, 1.0>>
    %2 = "tfl.sub"(%0, %1) <{fused_activation_function = "NONE"}> : (tensor<!quant.uniform<i8:f32, 1.0>>, tensor<!quant.uniform<i8:f32, 1.0>>) -> tensor<!quant.uniform<i8:f32, 1.0:122>>
    %3 = "tfl.relu6"(%2) : (tensor<!quant.uniform<i8:f32, 1.0:122>>) -> tensor<!quant.uniform<i8:f32, 1.0>>
    %4 = "tfl.dequantize"(%3) : (tensor<!quant.uniform<i8:f32, 1.0>>) -> tensor<f32>
    "func.return"(%4) : (tensor<f32>) -> ()
  }) : () -> ()
}) : () -> ()
