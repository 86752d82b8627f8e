"builtin.module"() ({
  "func.func"() <{function_type = (tensor<2xf32>) -> tensor<2xf32>, sym_name = "main"}> ({
  ^bb0(%arg0: tensor<2xf32>):
    %0 = "tfl.quantize"(%arg0) <{qtype = tensor<2x!quant.uniform<i8:f32, 1.0>>}> : (tensor<2xf32>) -> tensor<2x!quant.uniform<i8:f32, 1.0>>
    %1 = "tfl.pseudo_const"() <{value = dense<> : tensor<0xi32>}> : () -> tensor<0xi32>
    %2 = "tfl.mean"(%0, %1) <{keep_dims = false}> : (tensor<2x!quant.uniform<i8:f32, 1.0>>, tensor<0xi32>) -> tensor<2x!quant.uniform<i8:f32, 1.0:1>>
    %3 = "tfl.pseudo_qconst"() <{qtype = tensor<!quant.uniform<i8:f32, 1.0:1>>, value = dense<1> : tensor<i8>}> : () -> tensor<!quant.uniform<i8:f32, 1.0:1>>
    %4 = "tfl.minimum"(%3, %2) : (tensor<!quant.uniform<i8:f32, 1.0:1>>, tensor<2x!quant.uniform<i8:f32, 1.0:1>>) -> tensor<2x!quant.uniform<i8:f32, 1.0:1>>
    %5 = "tfl.dequantize"(%4) : (tensor<2x!quant.uniform<i8:f32, 1.0:1>>) -> tensor<2xf32>
    "func.return"(%5) : (tensor<2xf32>) -> ()
  }) : () -> ()
}) : () -> ()
