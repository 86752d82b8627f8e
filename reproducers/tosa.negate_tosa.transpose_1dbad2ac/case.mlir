"builtin.module"() ({
  "func.func"() <{function_type = () -> tensor<1x1x2x2xi32>, sym_name = "main"}> ({
    %0 = "tosa.const"() <{values = dense<0> : tensor<1x1x2x2xi32>}> : () -> tensor<1x1x2x2xi32>
    %1 = "tosa.const"() <{values = dense<0> : tensor<1xi32>}> : () -> tensor<1xi32>
    %2 = "tosa.const"() <{values = dense<0> : tensor<1xi32>}> : () -> tensor<1xi32>
    %3 = "tosa.negate"(%0, %1, %2) : (tensor<1x1x2x2xi32>, tensor<1xi32>, tensor<1xi32>) -> tensor<1x1x2x2xi32>
    %4 = "tosa.transpose"(%3) <{perms = array<i32: 1, 0, 3, 2>}> : (tensor<1x1x2x2xi32>) -> tensor<1x1x2x2xi32>
    "func.return"(%4) : (tensor<1x1x2x2xi32>) -> ()
  }) : () -> ()
}) : () -> ()
