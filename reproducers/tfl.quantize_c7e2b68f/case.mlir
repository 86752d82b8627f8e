"builtin.module"() ({
  "func.func"() <{function_type = (tensor<f32>) -> tensor<f32>, sym_name = "main"}> ({
  ^bb0(%arg0: tensor<f32>):
    %0 = "tfl.quantize"(%arg0) <{qtype = tensor<!quant.uniform<i8:f32, 1.0:-1>>}> : (tensor<f32>) -> tensor<!quant.uniform<i8:f32, 1.0:-1>>
    %1 = "tfl.dequantize"(%0) : (tensor<!quant.uniform<i8:f32, 1.0:-1>>) -> tensor<f32>
    "func.return"(%1) : (tensor<f32>) -> ()
  }) : () -> ()
}) : () -> ()
