"builtin.module"() ({
  "func.func"() <{function_type = () -> tensor<f32>, sym_name = "main"}> ({
    %0 = "tfl.pseudo_const"() <{value = dense<7.0> : tensor<f32>}> : () -> tensor<f32>
    %1 = "tfl.quantize"(%0) <{qtype = tensor<!quant.uniform<i8:f32, 1.0:121>>}> : (tensor<f32>) -> tensor<!quant.uniform<i8:f32, 1.0:121>>
    %2 = "tfl.dequantize"(%1) : (tensor<!quant.uniform<i8:f32, 1.0:121>>) -> tensor<f32>
    "func.return"(%2) : (tensor<f32>) -> ()
  }) : () -> ()
}) : () -> ()
