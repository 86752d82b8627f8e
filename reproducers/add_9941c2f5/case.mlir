"builtin.module"() ({
  "func.func"() <{function_type = (tensor<i1>) -> tensor<i1>, sym_name = "main"}> ({
  ^bb0(%arg0: tensor<i1>):
    %0 = "stablehlo.add"(%arg0, %arg0) : (tensor<i1>, tensor<i1>) -> tensor<i1>
    "func.return"(%0) : (tensor<i1>) -> ()
  }) : () -> ()
}) : () -> ()
