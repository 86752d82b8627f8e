"builtin.module"() ({
  "func.func"() <{function_type = (tensor<0xf32>) -> tensor<0xf32>, sym_name = "main"}> ({
  ^bb0(%arg0: tensor<0xf32>):
    %0 = "tfl.log_softmax"(%arg0) : (tensor<0xf32>) -> tensor<0xf32>
    "func.return"(%0) : (tensor<0xf32>) -> ()
  }) : () -> ()
}) : () -> ()
