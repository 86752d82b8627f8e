"builtin.module"() ({
  "func.func"() <{function_type = (tensor<1x1x0xi32>) -> tensor<1xi32>, sym_name = "main"}> ({
  ^bb0(%arg0: tensor<1x1x0xi32>):
    %0 = "stablehlo.constant"() <{value = dense<0> : tensor<3xi32>}> : () -> tensor<3xi32>
    %1 = "stablehlo.gather"(%arg0, %0) <{dimension_numbers = #stablehlo.gather<offset_dims = [0], collapsed_slice_dims = [0, 2], start_index_map = [0, 1, 2], index_vector_dim = 0>, indices_are_sorted = false, slice_sizes = array<i64: 1, 1, 0>}> : (tensor<1x1x0xi32>, tensor<3xi32>) -> tensor<1xi32>
    "func.return"(%1) : (tensor<1xi32>) -> ()
  }) : () -> ()
}) : () -> ()
