"builtin.module"() ({
  "func.func"() <{function_type = (tensor<1xf32>, tensor<1x1xf32>) -> tensor<1x1xf32>, sym_name = "main"}> ({
  ^bb0(%arg0: tensor<1xf32>, %arg1: tensor<1x1xf32>):
    %0 = "tfl.quantize"(%arg0) <{qtype = tensor<1x!quant.uniform<i8:f32, 1.0>>}> : (tensor<1xf32>) -> tensor<1x!quant.uniform<i8:f32, 1.0>>
    %1 = "tfl.pseudo_const"() <{value = dense<0> : tensor<1xi32>}> : () -> tensor<1xi32>
    %2 = "tfl.mean"(%0, %1) <{keep_dims = true}> : (tensor<1x!quant.uniform<i8:f32, 1.0>>, tensor<1xi32>) -> tensor<1x!quant.uniform<i8:f32, 2.0>>
    %3 = "tfl.quantize"(%arg1) <{qtype = tensor<1x1x!quant.uniform<i8<-127:127>:f32, 9.5367431640625e-07>>}> : (tensor<1x1xf32>) -> tensor<1x1x!quant.uniform<i8<-127:127>:f32, 9.5367431640625e-07>>
    %4 = "tfl.pseudo_qconst"() <{qtype = tensor<!quant.uniform<i32:f32, 1.9073486328125e-06>>, value = dense<524288> : tensor<i32>}> : () -> tensor<!quant.uniform<i32:f32, 1.9073486328125e-06>>
    %5 = "tfl.fully_connected"(%2, %3, %4) <{fused_activation_function = "NONE", weights_format = "DEFAULT", keep_num_dims = false}> : (tensor<1x!quant.uniform<i8:f32, 2.0>>, tensor<1x1x!quant.uniform<i8<-127:127>:f32, 9.5367431640625e-07>>, tensor<!quant.uniform<i32:f32, 1.9073486328125e-06>>) -> tensor<1x1x!quant.uniform<i8:f32, 1.0>>
    %6 = "tfl.dequantize"(%5) : (tensor<1x1x!quant.uniform<i8:f32, 1.0>>) -> tensor<1x1xf32>
    "func.return"(%6) : (tensor<1x1xf32>) -> ()
  }) : () -> ()
}) : () -> ()
