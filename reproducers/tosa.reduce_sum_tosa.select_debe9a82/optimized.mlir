"builtin.module"() ({
  "func.func"() <{function_type = (tensor<1xi32>, tensor<2xi32>) -> tensor<1xi32>, sym_name = "main"}> ({
  ^bb0(%arg0: tensor<1xi32>, %arg1: tensor<2xi32>):
    "func.return"(%arg0) : (tensor<1xi32>) -> ()
  }) : () -> ()
}) : () -> ()
