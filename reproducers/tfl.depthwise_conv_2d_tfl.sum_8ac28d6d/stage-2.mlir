"builtin.module"() ({
  "func.func"() <{function_type = (tensor<1x1x1x1xf32>, tensor<1x1x1x1xf32>) -> tensor<1x1x1x1xf32>, sym_name = "main"}> ({
  ^bb0(%arg0: tensor<1x1x1x1xf32>, %arg1: tensor<1x1x1x1xf32>):
    %0 = "tfl.quantize"(%arg0) <{qtype = tensor<1x1x1x1x!quant.uniform<i8:f32, 1.0>>}> : (tensor<1x1x1x1xf32>) -> tensor<1x1x1x1x!quant.uniform<i8:f32, 1.0>>
    %1 = "tfl.dequantize"(%0) : (tensor<1x1x1x1x!quant.uniform<i8:f32, 1.0>>) -> tensor<1x1x1x1xf32>
    %2 = "tfl.quantize"(%1) <{qtype = tensor<1x1x1x1x!quant.uniform<i8:f32, 65536.0>>}> : (tensor<1x1x1x1xf32>) -> tensor<1x1x1x1x!quant.uniform<i8:f32, 65536.0>>
    %3 = "tfl.dequantize"(%2) : (tensor<1x1x1x1x!quant.uniform<i8:f32, 65536.0>>) -> tensor<1x1x1x1xf32>
    %4 = "tfl.quantize"(%arg1) <{qtype = tensor<1x1x1x1x!quant.uniform<i8<-127:127>:f32, 1.0>>}> : (tensor<1x1x1x1xf32>) -> tensor<1x1x1x1x!quant.uniform<i8<-127:127>:f32, 1.0>>
    %5 = "tfl.dequantize"(%4) : (tensor<1x1x1x1x!quant.uniform<i8<-127:127>:f32, 1.0>>) -> tensor<1x1x1x1xf32>
    %6 = "tfl.no_value"() <{value}> : () -> none
    %7 = "tfl.depthwise_conv_2d"(%3, %5, %6) <{padding = "SAME", stride_h = 1 : i32, stride_w = 1 : i32, fused_activation_function = "NONE", dilation_h_factor = 1 : i32, dilation_w_factor = 1 : i32, depth_multiplier = 1 : i32}> : (tensor<1x1x1x1xf32>, tensor<1x1x1x1xf32>, none) -> tensor<1x1x1x1xf32>
    %8 = "tfl.quantize"(%7) <{qtype = tensor<1x1x1x1x!quant.uniform<i8:f32, 1.0>>}> : (tensor<1x1x1x1xf32>) -> tensor<1x1x1x1x!quant.uniform<i8:f32, 1.0>>
    %9 = "tfl.dequantize"(%8) : (tensor<1x1x1x1x!quant.uniform<i8:f32, 1.0>>) -> tensor<1x1x1x1xf32>
    "func.return"(%9) : (tensor<1x1x1x1xf32>) -> ()
  }) : () -> ()
}) : () -> ()
