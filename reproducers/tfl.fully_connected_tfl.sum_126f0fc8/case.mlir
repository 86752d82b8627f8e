"builtin.module"() ({
  "func.func"() <{function_type = (tensor<1xf32>, tensor<1x1xf32>) -> tensor<1x1xf32>, sym_name = "main"}> ({
  ^bb0(%arg0: tensor<1xf32>, %arg1: tensor<1x1xf32>):
    %0 = "tfl.quantize"(%arg0) <{qtype = tensor<1x!quant.uniform<i8:f32, 1.0>>}> : (tensor<1xf32>) -> tensor<1x!quant.uniform<i8:f32, 1.0>>
    %1 = "tfl.dequantize"(%0) : (tensor<1x!quant.uniform<i8:f32, 1.0>>) -> tensor<1xf32>
    %2 = "tfl.pseudo_const"() <{value = dense<0> : tensor<1xi32>}> : () -> tensor<1xi32>
    %3 = "tfl.sum"(%1, %2) <{keep_dims = true}> : (tensor<1xf32>, tensor<1xi32>) -> tensor<1xf32>
    %4 = "tfl.quantize"(%3) <{qtype = tensor<1x!quant.uniform<i8:f32, 65536.0>>}> : (tensor<1xf32>) -> tensor<1x!quant.uniform<i8:f32, 65536.0>>
    %5 = "tfl.dequantize"(%4) : (tensor<1x!quant.uniform<i8:f32, 65536.0>>) -> tensor<1xf32>
    %6 = "tfl.quantize"(%arg1) <{qtype = tensor<1x1x!quant.uniform<i8<-127:127>:f32, 1.0>>}> : (tensor<1x1xf32>) -> tensor<1x1x!quant.uniform<i8<-127:127>:f32, 1.0>>
    %7 = "tfl.dequantize"(%6) : (tensor<1x1x!quant.uniform<i8<-127:127>:f32, 1.0>>) -> tensor<1x1xf32>
    %8 = "tfl.no_value"() <{value}> : () -> none
    %9 = "tfl.fully_connected"(%5, %7, %8) <{fused_activation_function = "NONE", weights_format = "DEFAULT", keep_num_dims = false}> : (tensor<1xf32>, tensor<1x1xf32>, none) -> tensor<1x1xf32>
    %10 = "tfl.quantize"(%9) <{qtype = tensor<1x1x!quant.uniform<i8:f32, 1.0>>}> : (tensor<1x1xf32>) -> tensor<1x1x!quant.uniform<i8:f32, 1.0>>
    %11 = "tfl.dequantize"(%10) : (tensor<1x1x!quant.uniform<i8:f32, 1.0>>) -> tensor<1x1xf32>
    "func.return"(%11) : (tensor<1x1xf32>) -> ()
  }) : () -> ()
}) : () -> ()
