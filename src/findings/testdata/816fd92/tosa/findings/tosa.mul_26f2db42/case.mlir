"builtin.module"() ({
  "func.func"() <{function_type = () -> tensor<i32>, sym_name = "main"}> ({
    %0 = "tosa.const"() <{values = dense<-1> : tensor<i8>}> : () -> tensor<i8>
    %1 = "tosa.const"() <{values = dense<1> : tensor<i8>}> : () -> tensor<i8>
    %2 = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
    %3 = "tosa.mul"(%0, %1, %2) : (tensor<i8>, tensor<i8>, tensor<1xi8>) -> tensor<i32>
    "func.return"(%3) : (tensor<i32>) -> ()
  }) : () -> ()
}) : () -> ()
