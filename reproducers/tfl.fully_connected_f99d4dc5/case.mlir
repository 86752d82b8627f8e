"builtin.module"() ({
  "func.func"() <{function_type = (tensor<1xf32>) -> tensor<1x2xf32>, sym_name = "main"}> ({
  ^bb0(%arg0: tensor<1xf32>):
    %0 = "tfl.quantize"(%arg0) <{qtype = tensor<1x!quant.uniform<i8:f32, 1.0>>}> : (tensor<1xf32>) -> tensor<1x!quant.uniform<i8:f32, 1.0>>
    %1 = "tfl.dequantize"(%0) : (tensor<1x!quant.uniform<i8:f32, 1.0>>) -> tensor<1xf32>
    %2 = "tfl.pseudo_const"() <{value = dense<2.0> : tensor<2x1xf32>}> : () -> tensor<2x1xf32>
    %3 = "tfl.quantize"(%2) <{qtype = tensor<2x1x!quant.uniform<i8<-127:127>:f32:0, {1.0,2.0}>>}> : (tensor<2x1xf32>) -> tensor<2x1x!quant.uniform<i8<-127:127>:f32:0, {1.0,2.0}>>
    %4 = "tfl.dequantize"(%3) : (tensor<2x1x!quant.uniform<i8<-127:127>:f32:0, {1.0,2.0}>>) -> tensor<2x1xf32>
    %5 = "tfl.no_value"() <{value}> : () -> none
    %6 = "tfl.fully_connected"(%1, %4, %5) <{fused_activation_function = "NONE", weights_format = "DEFAULT", keep_num_dims = false}> : (tensor<1xf32>, tensor<2x1xf32>, none) -> tensor<1x2xf32>
    %7 = "tfl.quantize"(%6) <{qtype = tensor<1x2x!quant.uniform<i8:f32, 1.0>>}> : (tensor<1x2xf32>) -> tensor<1x2x!quant.uniform<i8:f32, 1.0>>
    %8 = "tfl.dequantize"(%7) : (tensor<1x2x!quant.uniform<i8:f32, 1.0>>) -> tensor<1x2xf32>
    "func.return"(%8) : (tensor<1x2xf32>) -> ()
  }) : () -> ()
}) : () -> ()
