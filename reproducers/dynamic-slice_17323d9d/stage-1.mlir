"builtin.module"() ({
  "func.func"() <{function_type = (tensor<2xi32>, tensor<i8>) -> tensor<1xi32>, sym_name = "main"}> ({
  ^bb0(%arg0: tensor<2xi32>, %arg1: tensor<i8>):
    %0 = "stablehlo.dynamic_slice"(%arg0, %arg1) <{slice_sizes = array<i64: 1>}> : (tensor<2xi32>, tensor<i8>) -> tensor<1xi32>
    "func.return"(%0) : (tensor<1xi32>) -> ()
  }) : () -> ()
}) : () -> ()
