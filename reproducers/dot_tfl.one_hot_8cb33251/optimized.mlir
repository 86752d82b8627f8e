"builtin.module"() ({
  "func.func"() <{function_type = (tensor<1xi32>, tensor<1x1xf32>) -> tensor<1x1xf32>, sym_name = "main"}> ({
  ^bb0(%arg0: tensor<1xi32>, %arg1: tensor<1x1xf32>):
    %0 = "tfl.embedding_lookup"(%arg0, %arg1) : (tensor<1xi32>, tensor<1x1xf32>) -> tensor<1x1xf32>
    "func.return"(%0) : (tensor<1x1xf32>) -> ()
  }) : () -> ()
}) : () -> ()
