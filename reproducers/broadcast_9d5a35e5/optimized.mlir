"builtin.module"() ({
  "func.func"() <{function_type = (tensor<1x2x2xi32>) -> tensor<2x1x2xi32>, sym_name = "main"}> ({
  ^bb0(%arg0: tensor<1x2x2xi32>):
    %0 = "stablehlo.reshape"(%arg0) : (tensor<1x2x2xi32>) -> tensor<2x1x2xi32>
    "func.return"(%0) : (tensor<2x1x2xi32>) -> ()
  }) : () -> ()
}) : () -> ()
