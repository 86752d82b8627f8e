"builtin.module"() ({
  "func.func"() <{function_type = (tensor<1xf32>) -> tensor<1x1xf32>, sym_name = "main"}> ({
  ^bb0(%arg0: tensor<1xf32>):
    %0 = "tfl.pseudo_const"() <{value = dense<1.0> : tensor<f32>}> : () -> tensor<f32>
    %1 = "tfl.add"(%arg0, %0) <{fused_activation_function = "NONE"}> : (tensor<1xf32>, tensor<f32>) -> tensor<1xf32>
    %2 = "tfl.pseudo_const"() <{value = dense<1.0> : tensor<1x1xf32>}> : () -> tensor<1x1xf32>
    %3 = "tfl.quantize"(%2) <{qtype = tensor<1x1x!quant.uniform<i8:f32, 2.0>>}> : (tensor<1x1xf32>) -> tensor<1x1x!quant.uniform<i8:f32, 2.0>>
    %4 = "tfl.dequantize"(%3) : (tensor<1x1x!quant.uniform<i8:f32, 2.0>>) -> tensor<1x1xf32>
    %5 = "tfl.no_value"() <{value}> : () -> none
    %6 = "tfl.fully_connected"(%1, %4, %5) <{fused_activation_function = "NONE", weights_format = "DEFAULT", keep_num_dims = false}> : (tensor<1xf32>, tensor<1x1xf32>, none) -> tensor<1x1xf32>
    "func.return"(%6) : (tensor<1x1xf32>) -> ()
  }) : () -> ()
}) : () -> ()
