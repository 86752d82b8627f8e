"builtin.module"() ({
  "func.func"() <{function_type = (tensor<1xf32>, tensor<1xf32>, tensor<i32>) -> tensor<f32>, sym_name = "main"}> ({
  ^bb0(%arg0: tensor<1xf32>, %arg1: tensor<1xf32>, %arg2: tensor<i32>):
    %0 = "stablehlo.exponential"(%arg0) : (tensor<1xf32>) -> tensor<1xf32>
    %1 = "stablehlo.remainder"(%0, %arg1) : (tensor<1xf32>, tensor<1xf32>) -> tensor<1xf32>
    %2 = "stablehlo.gather"(%1, %arg2) <{dimension_numbers = #stablehlo.gather<collapsed_slice_dims = [0], start_index_map = [0], index_vector_dim = 0>, indices_are_sorted = false, slice_sizes = array<i64: 1>}> : (tensor<1xf32>, tensor<i32>) -> tensor<f32>
    "func.return"(%2) : (tensor<f32>) -> ()
  }) : () -> ()
}) : () -> ()
