"builtin.module"() ({
  "func.func"() <{function_type = (tensor<f32>) -> (tensor<f32>, tensor<f32>), sym_name = "main"}> ({
  ^bb0(%arg0: tensor<f32>):
    %0 = "tfl.pseudo_qconst"() <{qtype = tensor<!quant.uniform<i8:f32, 1.0>>, value = dense<0> : tensor<i8>}> : () -> tensor<!quant.uniform<i8:f32, 1.0>>
    %1 = "tfl.pseudo_const"() <{value = dense<> : tensor<0xi32>}> : () -> tensor<0xi32>
    %2 = "tfl.transpose"(%0, %1) : (tensor<!quant.uniform<i8:f32, 1.0>>, tensor<0xi32>) -> tensor<!quant.uniform<i8:f32, 1.0>>
    %3 = "tfl.neg"(%arg0) : (tensor<f32>) -> tensor<f32>
    %4 = "tfl.dequantize"(%2) : (tensor<!quant.uniform<i8:f32, 1.0>>) -> tensor<f32>
    "func.return"(%4, %3) : (tensor<f32>, tensor<f32>) -> ()
  }) : () -> ()
}) : () -> ()
