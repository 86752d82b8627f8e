"builtin.module"() ({
  "func.func"() <{function_type = () -> tensor<1xf32>, sym_name = "main"}> ({
    %0 = "tfl.pseudo_const"() <{value = dense<[0.0, 1.0]> : tensor<2xf32>}> : () -> tensor<2xf32>
    %1 = "tfl.pseudo_const"() <{value = dense<-1> : tensor<1xi32>}> : () -> tensor<1xi32>
    %2 = "tfl.reverse_v2"(%0, %1) : (tensor<2xf32>, tensor<1xi32>) -> tensor<2xf32>
    %3 = "tfl.quantize"(%2) <{qtype = tensor<2x!quant.uniform<i8:f32, 1.0>>}> : (tensor<2xf32>) -> tensor<2x!quant.uniform<i8:f32, 1.0>>
    %4 = "tfl.pseudo_const"() <{value = dense<0> : tensor<1xi32>}> : () -> tensor<1xi32>
    %5 = "tfl.pseudo_const"() <{value = dense<1> : tensor<1xi32>}> : () -> tensor<1xi32>
    %6 = "tfl.slice"(%3, %4, %5) : (tensor<2x!quant.uniform<i8:f32, 1.0>>, tensor<1xi32>, tensor<1xi32>) -> tensor<1x!quant.uniform<i8:f32, 1.0>>
    %7 = "tfl.dequantize"(%6) : (tensor<1x!quant.uniform<i8:f32, 1.0>>) -> tensor<1xf32>
    "func.return"(%7) : (tensor<1xf32>) -> ()
  }) : () -> ()
}) : () -> ()
