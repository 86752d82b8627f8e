"builtin.module"() ({
  "func.func"() <{function_type = (tensor<1xf32>, tensor<1x1xf32>) -> tensor<1x1xf32>, sym_name = "main"}> ({
  ^bb0(%arg0: tensor<1xf32>, %arg1: tensor<1x1xf32>):
    %0 = "tfl.quantize"(%arg0) <{qtype = tensor<1x!quant.uniform<i8:f32, 1.0>>}> : (tensor<1xf32>) -> tensor<1x!quant.uniform<i8:f32, 1.0>>
    %1 = "tfl.quantize"(%arg1) <{qtype = tensor<1x1x!quant.uniform<i8:f32, 9.5367431640625e-07>>}> : (tensor<1x1xf32>) -> tensor<1x1x!quant.uniform<i8:f32, 9.5367431640625e-07>>
    %2 = "tfl.dequantize"(%0) : (tensor<1x!quant.uniform<i8:f32, 1.0>>) -> tensor<1xf32>
    %3 = "tfl.dequantize"(%1) : (tensor<1x1x!quant.uniform<i8:f32, 9.5367431640625e-07>>) -> tensor<1x1xf32>
    %4 = "tfl.pseudo_const"() <{value = dense<1.0> : tensor<f32>}> : () -> tensor<f32>
    %5 = "tfl.fully_connected"(%2, %3, %4) <{fused_activation_function = "NONE", weights_format = "DEFAULT", keep_num_dims = false}> : (tensor<1xf32>, tensor<1x1xf32>, tensor<f32>) -> tensor<1x1xf32>
    %6 = "tfl.quantize"(%5) <{qtype = tensor<1x1x!quant.uniform<i8:f32, 1.0>>}> : (tensor<1x1xf32>) -> tensor<1x1x!quant.uniform<i8:f32, 1.0>>
    %7 = "tfl.dequantize"(%6) : (tensor<1x1x!quant.uniform<i8:f32, 1.0>>) -> tensor<1x1xf32>
    "func.return"(%7) : (tensor<1x1xf32>) -> ()
  }) : () -> ()
}) : () -> ()
