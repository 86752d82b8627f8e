"builtin.module"() ({
  "func.func"() <{function_type = (tensor<1x1xi32>) -> tensor<1x1xi32>, sym_name = "main"}> ({
  ^bb0(%arg0: tensor<1x1xi32>):
    %0 = "stablehlo.constant"() <{value = dense<[[0, 0], [1, 0]]> : tensor<2x2xi32>}> : () -> tensor<2x2xi32>
    %1 = "stablehlo.gather"(%arg0, %0) <{dimension_numbers = #stablehlo.gather<offset_dims = [0], collapsed_slice_dims = [0], start_index_map = [0, 1], index_vector_dim = 1>, indices_are_sorted = false, slice_sizes = array<i64: 1, 1>}> : (tensor<1x1xi32>, tensor<2x2xi32>) -> tensor<1x2xi32>
    %2 = "stablehlo.constant"() <{value = dense<0> : tensor<i32>}> : () -> tensor<i32>
    %3 = "stablehlo.dynamic_slice"(%1, %2, %2) <{slice_sizes = array<i64: 1, 1>}> : (tensor<1x2xi32>, tensor<i32>, tensor<i32>) -> tensor<1x1xi32>
    "func.return"(%3) : (tensor<1x1xi32>) -> ()
  }) : () -> ()
}) : () -> ()
