// A convolution and a residual sum in int8, as training with quantization leaves them.
func.func @main(%arg0: tensor<1x2x2x2xf32>) -> tensor<1x2x2x2xf32> {
  %0 = "tfl.quantize"(%arg0) <{qtype = tensor<1x2x2x2x!quant.uniform<i8:f32, 0.0625:-3>>}> : (tensor<1x2x2x2xf32>) -> tensor<1x2x2x2x!quant.uniform<i8:f32, 0.0625:-3>>
  %1 = "tfl.dequantize"(%0) : (tensor<1x2x2x2x!quant.uniform<i8:f32, 0.0625:-3>>) -> tensor<1x2x2x2xf32>
  %2 = "tfl.pseudo_const"() <{value = dense<[[[[0.5, -0.25]]], [[[0.75, 1.0]]]]> : tensor<2x1x1x2xf32>}> : () -> tensor<2x1x1x2xf32>
  %3 = "tfl.quantize"(%2) <{qtype = tensor<2x1x1x2x!quant.uniform<i8<-127:127>:f32:0, {0.015625,0.03125}>>}> : (tensor<2x1x1x2xf32>) -> tensor<2x1x1x2x!quant.uniform<i8<-127:127>:f32:0, {0.015625,0.03125}>>
  %4 = "tfl.dequantize"(%3) : (tensor<2x1x1x2x!quant.uniform<i8<-127:127>:f32:0, {0.015625,0.03125}>>) -> tensor<2x1x1x2xf32>
  %5 = "tfl.pseudo_qconst"() <{qtype = tensor<2x!quant.uniform<i32:f32:0, {0.0009765625,0.001953125}>>, value = dense<[1024, -256]> : tensor<2xi32>}> : () -> tensor<2x!quant.uniform<i32:f32:0, {0.0009765625,0.001953125}>>
  %6 = "tfl.dequantize"(%5) : (tensor<2x!quant.uniform<i32:f32:0, {0.0009765625,0.001953125}>>) -> tensor<2xf32>
  %7 = "tfl.conv_2d"(%1, %4, %6) <{padding = "SAME", stride_h = 1 : i32, stride_w = 1 : i32, fused_activation_function = "NONE", dilation_h_factor = 1 : i32, dilation_w_factor = 1 : i32}> : (tensor<1x2x2x2xf32>, tensor<2x1x1x2xf32>, tensor<2xf32>) -> tensor<1x2x2x2xf32>
  %8 = "tfl.quantize"(%7) <{qtype = tensor<1x2x2x2x!quant.uniform<i8:f32, 0.125:5>>}> : (tensor<1x2x2x2xf32>) -> tensor<1x2x2x2x!quant.uniform<i8:f32, 0.125:5>>
  %9 = "tfl.dequantize"(%8) : (tensor<1x2x2x2x!quant.uniform<i8:f32, 0.125:5>>) -> tensor<1x2x2x2xf32>
  %10 = "tfl.quantize"(%arg0) <{qtype = tensor<1x2x2x2x!quant.uniform<i8:f32, 0.0625:-3>>}> : (tensor<1x2x2x2xf32>) -> tensor<1x2x2x2x!quant.uniform<i8:f32, 0.0625:-3>>
  %11 = "tfl.dequantize"(%10) : (tensor<1x2x2x2x!quant.uniform<i8:f32, 0.0625:-3>>) -> tensor<1x2x2x2xf32>
  %12 = "tfl.add"(%9, %11) <{fused_activation_function = "RELU"}> : (tensor<1x2x2x2xf32>, tensor<1x2x2x2xf32>) -> tensor<1x2x2x2xf32>
  %13 = "tfl.quantize"(%12) <{qtype = tensor<1x2x2x2x!quant.uniform<i8:f32, 0.125:-128>>}> : (tensor<1x2x2x2xf32>) -> tensor<1x2x2x2x!quant.uniform<i8:f32, 0.125:-128>>
  %14 = "tfl.dequantize"(%13) : (tensor<1x2x2x2x!quant.uniform<i8:f32, 0.125:-128>>) -> tensor<1x2x2x2xf32>
  return %14 : tensor<1x2x2x2xf32>
}
