"builtin.module"() ({
  "func.func"() <{function_type = (tensor<i1>, tensor<4xi32>, tensor<4xi32>, tensor<4xi32>) -> tensor<4xi32>, sym_name = "main"}> ({
  ^bb0(%arg0: tensor<i1>, %arg1: tensor<4xi32>, %arg2: tensor<4xi32>, %arg3: tensor<4xi32>):
    %0:2 = "stablehlo.if"(%arg0) ({
      %1 = "stablehlo.add"(%arg2, %arg1) : (tensor<4xi32>, tensor<4xi32>) -> tensor<4xi32>
      "stablehlo.return"(%1, %1) : (tensor<4xi32>, tensor<4xi32>) -> ()
    }, {
      "stablehlo.return"(%arg3, %arg3) : (tensor<4xi32>, tensor<4xi32>) -> ()
    }) : (tensor<i1>) -> (tensor<4xi32>, tensor<4xi32>)
    "func.return"(%0#0) : (tensor<4xi32>) -> ()
  }) : () -> ()
}) : () -> ()
