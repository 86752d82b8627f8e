"builtin.module"() ({
  "func.func"() <{function_type = (tensor<2xi1>, tensor<1xi32>) -> tensor<2xi32>, sym_name = "main"}> ({
  ^bb0(%arg0: tensor<2xi1>, %arg1: tensor<1xi32>):
    %0 = "tosa.select"(%arg0, %arg1, %arg1) : (tensor<2xi1>, tensor<1xi32>, tensor<1xi32>) -> tensor<2xi32>
    "func.return"(%0) : (tensor<2xi32>) -> ()
  }) : () -> ()
}) : () -> ()
