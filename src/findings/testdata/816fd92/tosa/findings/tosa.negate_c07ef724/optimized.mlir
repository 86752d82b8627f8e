"builtin.module"() ({
  "func.func"() <{function_type = (tensor<2xi8>) -> tensor<2xi8>, sym_name = "main"}> ({
  ^bb0(%arg0: tensor<2xi8>):
    "func.return"(%arg0) : (tensor<2xi8>) -> ()
  }) : () -> ()
}) : () -> ()
