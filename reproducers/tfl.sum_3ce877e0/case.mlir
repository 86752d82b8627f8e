"builtin.module"() ({
  "func.func"() <{function_type = (tensor<0xf32>) -> tensor<f32>, sym_name = "main"}> ({
  ^bb0(%arg0: tensor<0xf32>):
    %0 = "tfl.quantize"(%arg0) <{qtype = tensor<0x!quant.uniform<i8:f32, 1.0>>}> : (tensor<0xf32>) -> tensor<0x!quant.uniform<i8:f32, 1.0>>
    %1 = "tfl.pseudo_const"() <{value = dense<0> : tensor<1xi32>}> : () -> tensor<1xi32>
    %2 = "tfl.sum"(%0, %1) <{keep_dims = false}> : (tensor<0x!quant.uniform<i8:f32, 1.0>>, tensor<1xi32>) -> tensor<!quant.uniform<i8:f32, 1.0>>
    %3 = "tfl.dequantize"(%2) : (tensor<!quant.uniform<i8:f32, 1.0>>) -> tensor<f32>
    "func.return"(%3) : (tensor<f32>) -> ()
  }) : () -> ()
}) : () -> ()
