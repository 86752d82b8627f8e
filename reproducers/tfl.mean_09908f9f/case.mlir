"builtin.module"() ({
  "func.func"() <{function_type = (tensor<f32>) -> tensor<f32>, sym_name = "main"}> ({
  ^bb0(%arg0: tensor<f32>):
    %0 = "tfl.quantize"(%arg0) <{qtype = tensor<!quant.uniform<i8:f32, 2.0>>}> : (tensor<f32>) -> tensor<!quant.uniform<i8:f32, 2.0>>
    %1 = "tfl.pseudo_const"() <{value = dense<> : tensor<0xi32>}> : () -> tensor<0xi32>
    %2 = "tfl.mean"(%0, %1) <{keep_dims = false}> : (tensor<!quant.uniform<i8:f32, 2.0>>, tensor<0xi32>) -> tensor<!quant.uniform<i8:f32, 1.0>>
    %3 = "tfl.dequantize"(%2) : (tensor<!quant.uniform<i8:f32, 1.0>>) -> tensor<f32>
    "func.return"(%3) : (tensor<f32>) -> ()
  }) : () -> ()
}) : () -> ()
