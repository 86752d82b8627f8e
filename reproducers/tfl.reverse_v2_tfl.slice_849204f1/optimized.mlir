"builtin.module"() ({
  "func.func"() <{function_type = () -> tensor<1xf32>, sym_name = "main"}> ({
    %0 = "tfl.pseudo_qconst"() <{qtype = tensor<2x!quant.uniform<i8:f32, 1.0>>, value = dense<[0, 1]> : tensor<2xi8>}> : () -> tensor<2x!quant.uniform<i8:f32, 1.0>>
    %1 = "tfl.pseudo_const"() <{value = dense<0> : tensor<1xi32>}> : () -> tensor<1xi32>
    %2 = "tfl.pseudo_const"() <{value = dense<1> : tensor<1xi32>}> : () -> tensor<1xi32>
    %3 = "tfl.slice"(%0, %1, %2) : (tensor<2x!quant.uniform<i8:f32, 1.0>>, tensor<1xi32>, tensor<1xi32>) -> tensor<1x!quant.uniform<i8:f32, 1.0>>
    %4 = "tfl.dequantize"(%3) : (tensor<1x!quant.uniform<i8:f32, 1.0>>) -> tensor<1xf32>
    "func.return"(%4) : (tensor<1xf32>) -> ()
  }) : () -> ()
}) : () -> ()
