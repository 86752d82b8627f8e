"builtin.module"() ({
  "func.func"() <{function_type = (tensor<1x1x1x1xf32>, tensor<1x1x1x1xf32>) -> tensor<1x1x1x1xf32>, sym_name = "main"}> ({
  ^bb0(%arg0: tensor<1x1x1x1xf32>, %arg1: tensor<1x1x1x1xf32>):
    %0 = "tfl.quantize"(%arg0) <{qtype = tensor<1x1x1x1x!quant.uniform<i8:f32, 1.0>>}> : (tensor<1x1x1x1xf32>) -> tensor<1x1x1x1x!quant.uniform<i8:f32, 1.0>>
    %1 = "tfl.quantize"(%arg1) <{qtype = tensor<1x1x1x1x!quant.uniform<i8:f32, 1.0>>}> : (tensor<1x1x1x1xf32>) -> tensor<1x1x1x1x!quant.uniform<i8:f32, 1.0>>
    %2 = "tfl.dequantize"(%1) : (tensor<1x1x1x1x!quant.uniform<i8:f32, 1.0>>) -> tensor<1x1x1x1xf32>
    %3 = "tfl.quantize"(%2) <{qtype = tensor<1x1x1x1x!quant.uniform<i8<-127:127>:f32, 1.0>>}> : (tensor<1x1x1x1xf32>) -> tensor<1x1x1x1x!quant.uniform<i8<-127:127>:f32, 1.0>>
    %4 = "tfl.no_value"() <{value}> : () -> none
    %5 = "tfl.depthwise_conv_2d"(%0, %3, %4) <{padding = "SAME", stride_h = 1 : i32, stride_w = 1 : i32, fused_activation_function = "NONE", dilation_h_factor = 1 : i32, dilation_w_factor = 1 : i32, depth_multiplier = 1 : i32}> : (tensor<1x1x1x1x!quant.uniform<i8:f32, 1.0>>, tensor<1x1x1x1x!quant.uniform<i8<-127:127>:f32, 1.0>>, none) -> tensor<1x1x1x1x!quant.uniform<i8:f32, 1.0>>
    %6 = "tfl.dequantize"(%5) : (tensor<1x1x1x1x!quant.uniform<i8:f32, 1.0>>) -> tensor<1x1x1x1xf32>
    "func.return"(%6) : (tensor<1x1x1x1xf32>) -> ()
  }) : () -> ()
}) : () -> ()
