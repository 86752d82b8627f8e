"builtin.module"() ({
  "func.func"() <{function_type = (tensor<1xi32>, tensor<3x1xi64>, tensor<3x1xi32>) -> tensor<1xi32>, sym_name = "main"}> ({
  ^bb0(%arg0: tensor<1xi32>, %arg1: tensor<3x1xi64>, %arg2: tensor<3x1xi32>):
    %0 = "stablehlo.convert"(%arg1) : (tensor<3x1xi64>) -> tensor<3x1xi32>
    %1 = "stablehlo.scatter"(%arg0, %0, %arg2) <{indices_are_sorted = false, scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [1], scatter_dims_to_operand_dims = [0], index_vector_dim = 1>, unique_indices = false}> ({
    ^bb0(%arg3: tensor<i32>, %arg4: tensor<i32>):
      %2 = "stablehlo.add"(%arg3, %arg4) : (tensor<i32>, tensor<i32>) -> tensor<i32>
      "stablehlo.return"(%2) : (tensor<i32>) -> ()
    }) : (tensor<1xi32>, tensor<3x1xi32>, tensor<3x1xi32>) -> tensor<1xi32>
    "func.return"(%1) : (tensor<1xi32>) -> ()
  }) : () -> ()
}) : () -> ()
