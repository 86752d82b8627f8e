"builtin.module"() ({
  "func.func"() <{function_type = (tensor<1xf32>) -> tensor<1x2xf32>, sym_name = "main"}> ({
  ^bb0(%arg0: tensor<1xf32>):
    %0 = "tfl.quantize"(%arg0) <{qtype = tensor<1x!quant.uniform<i8:f32, 1.0>>}> : (tensor<1xf32>) -> tensor<1x!quant.uniform<i8:f32, 1.0>>
    %1 = "tfl.pseudo_qconst"() <{qtype = tensor<2x1x!quant.uniform<i8<-127:127>:f32:0, {1.0,2.0}>>, value = dense<2> : tensor<2x1xi8>}> : () -> tensor<2x1x!quant.uniform<i8<-127:127>:f32:0, {1.0,2.0}>>
    %2 = "tfl.no_value"() <{value}> : () -> none
    %3 = "tfl.fully_connected"(%0, %1, %2) <{fused_activation_function = "NONE", weights_format = "DEFAULT", keep_num_dims = false}> : (tensor<1x!quant.uniform<i8:f32, 1.0>>, tensor<2x1x!quant.uniform<i8<-127:127>:f32:0, {1.0,2.0}>>, none) -> tensor<1x2x!quant.uniform<i8:f32, 1.0>>
    %4 = "tfl.dequantize"(%3) : (tensor<1x2x!quant.uniform<i8:f32, 1.0>>) -> tensor<1x2xf32>
    "func.return"(%4) : (tensor<1x2xf32>) -> ()
  }) : () -> ()
}) : () -> ()
