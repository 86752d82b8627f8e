"builtin.module"() ({
  "func.func"() <{function_type = (tensor<1xf32>) -> tensor<1x1xf32>, sym_name = "main"}> ({
  ^bb0(%arg0: tensor<1xf32>):
    %0 = "tfl.pseudo_const"() <{value = dense<1.0> : tensor<1x1xf32>}> : () -> tensor<1x1xf32>
    %1 = "tfl.quantize"(%0) <{qtype = tensor<1x1x!quant.uniform<i8:f32, 2.0>>}> : (tensor<1x1xf32>) -> tensor<1x1x!quant.uniform<i8:f32, 2.0>>
    %2 = "tfl.dequantize"(%1) : (tensor<1x1x!quant.uniform<i8:f32, 2.0>>) -> tensor<1x1xf32>
    %3 = "tfl.pseudo_const"() <{value = dense<1.0> : tensor<1xf32>}> : () -> tensor<1xf32>
    %4 = "tfl.fully_connected"(%arg0, %2, %3) <{fused_activation_function = "NONE", weights_format = "DEFAULT", keep_num_dims = false}> : (tensor<1xf32>, tensor<1x1xf32>, tensor<1xf32>) -> tensor<1x1xf32>
    "func.return"(%4) : (tensor<1x1xf32>) -> ()
  }) : () -> ()
}) : () -> ()
