"builtin.module"() ({
  "func.func"() <{function_type = (tensor<f32>) -> tensor<f32>, sym_name = "main"}> ({
  ^bb0(%arg0: tensor<f32>):
    %0 = "tfl.quantize"(%arg0) <{qtype = tensor<!quant.uniform<i8:f32, 1.0>>}> : (tensor<f32>) -> tensor<!quant.uniform<i8:f32, 1.0>>
    %1 = "tfl.dequantize"(%0) : (tensor<!quant.uniform<i8:f32, 1.0>>) -> tensor<f32>
    %2 = "tfl.pseudo_const"() <{value = dense<> : tensor<0xi32>}> : () -> tensor<0xi32>
    %3 = "tfl.sum"(%1, %2) <{keep_dims = false}> : (tensor<f32>, tensor<0xi32>) -> tensor<f32>
    %4 = "tfl.quantize"(%3) <{qtype = tensor<!quant.uniform<i8:f32, 1.0:1>>}> : (tensor<f32>) -> tensor<!quant.uniform<i8:f32, 1.0:1>>
    %5 = "tfl.dequantize"(%4) : (tensor<!quant.uniform<i8:f32, 1.0:1>>) -> tensor<f32>
    "func.return"(%5) : (tensor<f32>) -> ()
  }) : () -> ()
}) : () -> ()
