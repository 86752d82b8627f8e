// Gather and scatter. Values are worked out from the specification.

#include "testing/op_cases.h"

namespace misfold {
namespace {

TEST(Gather, Values) {
  ExpectValues({
      {"GatherClamps",
       "x = s32[3] parameter(0) "
       "i = s32[3] parameter(1) "
       "y = s32[3] gather(x, i), offset_dims={}, collapsed_slice_dims={0}, "
       "    start_index_map={0}, index_vector_dim=1, slice_sizes={1}",
       "[5, 7, 6]", "[[5,6,7], [-1,9,1]]"},
      {"Rows",
       "x = s32[2,3] constant({{1,2,3},{4,5,6}}) "
       "i = s32[2] constant({1,0}) "
       "y = s32[2,3] gather(x, i), offset_dims={1}, "
       "    collapsed_slice_dims={0}, start_index_map={0}, "
       "    index_vector_dim=1, slice_sizes={1,3}",
       "[[4, 5, 6], [1, 2, 3]]"},
      {"OffsetAxisFirst",
       "x = s32[2,3] constant({{1,2,3},{4,5,6}}) "
       "i = s32[2] constant({1,0}) "
       "y = s32[3,2] gather(x, i), offset_dims={0}, "
       "    collapsed_slice_dims={0}, start_index_map={0}, "
       "    index_vector_dim=1, slice_sizes={1,3}",
       "[[4, 1], [5, 2], [6, 3]]"},
      {"WholeWindowIsClamped",
       "x = s32[3] constant({1,2,3}) "
       "i = u8[2] constant({2,255}) "
       "y = s32[2,2] gather(x, i), offset_dims={1}, "
       "    collapsed_slice_dims={}, start_index_map={0}, "
       "    index_vector_dim=1, slice_sizes={2}",
       "[[2, 3], [2, 3]]"},
      {"IndexVectorsAsColumnsInAnotherOrder",
       "x = s32[2,3] constant({{1,2,3},{4,5,6}}) "
       "i = s32[2,2] constant({{2,1},{0,1}}) "
       "y = s32[2] gather(x, i), offset_dims={}, "
       "    collapsed_slice_dims={0,1}, start_index_map={1,0}, "
       "    index_vector_dim=0, slice_sizes={1,1}",
       "[3, 5]"},
      {"BatchingAxes",
       "x = s32[2,3] constant({{1,2,3},{4,5,6}}) "
       "i = s32[2,2] constant({{2,0},{1,1}}) "
       "y = s32[2,2] gather(x, i), offset_dims={}, "
       "    collapsed_slice_dims={1}, start_index_map={1}, "
       "    index_vector_dim=2, slice_sizes={1,1}, "
       "    operand_batching_dims={0}, start_indices_batching_dims={1}",
       "[[3, 4], [2, 5]]"},
      {"NoIndices",
       "x = s32[3] constant({1,2,3}) "
       "i = s32[0] constant({}) "
       "y = s32[0] gather(x, i), offset_dims={}, collapsed_slice_dims={0}, "
       "    start_index_map={0}, index_vector_dim=1, slice_sizes={1}",
       "[]"},
      {"IndicesThatAreNotSortedAsDeclared",
       "x = s32[3] constant({1,2,3}) "
       "i = s32[2] constant({1,0}) "
       "y = s32[2] gather(x, i), offset_dims={}, collapsed_slice_dims={0}, "
       "    start_index_map={0}, index_vector_dim=1, slice_sizes={1}, "
       "    indices_are_sorted=true",
       "[?, ?]"},
      {"IndicesThatAre",
       "x = s32[3] constant({1,2,3}) "
       "i = s32[2] constant({1,1}) "
       "y = s32[2] gather(x, i), offset_dims={}, collapsed_slice_dims={0}, "
       "    start_index_map={0}, index_vector_dim=1, slice_sizes={1}, "
       "    indices_are_sorted=true",
       "[2, 2]"},
  });
}

TEST(Scatter, Values) {
  ExpectValues({
      {"ScatterAddsAndDropsWhatIsOutside",
       "x = s32[3] parameter(0) "
       "i = s32[3] parameter(1) "
       "y = s32[3] scatter(x, i, x), update_window_dims={}, "
       "    inserted_window_dims={0}, scatter_dims_to_operand_dims={0}, "
       "    index_vector_dim=1, to_apply=add",
       "[12, 10, 100]", "[[1,10,100], [0,0,3]]"},
      {"CollidingWritesGiveEitherValue",
       "x = s32[3] parameter(0) "
       "i = s32[3] parameter(1) "
       "y = s32[3] scatter(x, i, x), update_window_dims={}, "
       "    inserted_window_dims={0}, scatter_dims_to_operand_dims={0}, "
       "    index_vector_dim=1, to_apply=second",
       "[10~, 100, 100]", "[[1,10,100], [0,0,1]]"},
      {"NegativeIndexIsDropped",
       "x = s32[3] constant({1,2,3}) "
       "i = s32[2] constant({-1,2}) "
       "u = s32[2] constant({10,20}) "
       "y = s32[3] scatter(x, i, u), update_window_dims={}, "
       "    inserted_window_dims={0}, scatter_dims_to_operand_dims={0}, "
       "    index_vector_dim=1, to_apply=add",
       "[1, 2, 23]"},
      {"OldValueIsTheFirstArgument",
       "x = s32[3] constant({1,2,3}) "
       "i = s32[1] constant({1}) "
       "u = s32[1] constant({10}) "
       "y = s32[3] scatter(x, i, u), update_window_dims={}, "
       "    inserted_window_dims={0}, scatter_dims_to_operand_dims={0}, "
       "    index_vector_dim=1, to_apply=sub",
       "[1, -8, 3]"},
      {"OverlappingWindows",
       "x = s32[3] constant({1,2,3}) "
       "i = s32[2] constant({0,1}) "
       "u = s32[2,2] constant({{10,20},{100,200}}) "
       "y = s32[3] scatter(x, i, u), update_window_dims={1}, "
       "    inserted_window_dims={}, scatter_dims_to_operand_dims={0}, "
       "    index_vector_dim=1, to_apply=add",
       "[11, 122, 203]"},
      {"WindowAxisFirst",
       "x = s32[2,3] constant({{1,2,3},{4,5,6}}) "
       "i = s32[2] constant({2,0}) "
       "u = s32[2,2] constant({{10,20},{30,40}}) "
       "y = s32[2,3] scatter(x, i, u), update_window_dims={0}, "
       "    inserted_window_dims={1}, scatter_dims_to_operand_dims={1}, "
       "    index_vector_dim=1, to_apply=add",
       "[[21, 2, 13], [44, 5, 36]]"},
      {"WindowPartlyOutsideMayBeDropped",
       "x = s32[3] constant({1,2,3}) "
       "i = s32[1] constant({2}) "
       "u = s32[1,2] constant({{10,20}}) "
       "y = s32[3] scatter(x, i, u), update_window_dims={1}, "
       "    inserted_window_dims={}, scatter_dims_to_operand_dims={0}, "
       "    index_vector_dim=1, to_apply=add",
       "[1, 2, 3~]"},
      {"BatchingAxes",
       "x = s32[2,3] constant({{1,2,3},{4,5,6}}) "
       "i = s32[2] constant({2,0}) "
       "u = s32[2] constant({10,20}) "
       "y = s32[2,3] scatter(x, i, u), update_window_dims={}, "
       "    inserted_window_dims={1}, scatter_dims_to_operand_dims={1}, "
       "    index_vector_dim=1, input_batching_dims={0}, "
       "    scatter_indices_batching_dims={0}, to_apply=add",
       "[[1, 2, 13], [24, 5, 6]]"},
      {"NoUpdates",
       "x = s32[3] constant({1,2,3}) "
       "i = s32[0] constant({}) "
       "y = s32[3] scatter(x, i, i), update_window_dims={}, "
       "    inserted_window_dims={0}, scatter_dims_to_operand_dims={0}, "
       "    index_vector_dim=1, to_apply=add",
       "[1, 2, 3]"},
      {"IndicesThatAreNotUniqueAsDeclared",
       "x = s32[1] constant({1}) "
       "i = s32[2] constant({0,0}) "
       "y = s32[1] scatter(x, i, i), update_window_dims={}, "
       "    inserted_window_dims={0}, scatter_dims_to_operand_dims={0}, "
       "    index_vector_dim=1, unique_indices=true, to_apply=add",
       "[?]"},
  });
}

TEST(GatherAndScatter, ShapeErrors) {
  ExpectRefusals(
      "x = s32[2,3] parameter(0) "
      "i = s32[4] parameter(1) "
      "u = s32[4,4] parameter(2) "
      "f = f32[4] parameter(3) ",
      {
          {"s32[4,4] gather(x, i), offset_dims={1}, collapsed_slice_dims={0}, "
           "start_index_map={0}, index_vector_dim=1, slice_sizes={1,4}",
           "does not fit dimension 1"},
          {"s32[4,3] gather(x, i), offset_dims={1}, collapsed_slice_dims={0}, "
           "start_index_map={0}, index_vector_dim=1, slice_sizes={2,3}",
           "must have size 1"},
          {"s32[4,3] gather(x, i), offset_dims={1}, collapsed_slice_dims={0}, "
           "start_index_map={0}, index_vector_dim=2, slice_sizes={1,3}",
           "index_vector_dim is not an axis"},
          {"s32[3] gather(x, i), offset_dims={0}, collapsed_slice_dims={0}, "
           "start_index_map={0}, index_vector_dim=0, slice_sizes={1,3}",
           "4 components for 1 dimension(s)"},
          {"s32[4] gather(x, i), offset_dims={}, collapsed_slice_dims={1,0}, "
           "start_index_map={0}, index_vector_dim=1, slice_sizes={1,1}",
           "must be sorted"},
          {"s32[4,3] gather(x, f), offset_dims={1}, collapsed_slice_dims={0}, "
           "start_index_map={0}, index_vector_dim=1, slice_sizes={1,3}",
           "must be integers"},
          {"s32[4] gather(x, i), offset_dims={}, collapsed_slice_dims={1}, "
           "start_index_map={1}, index_vector_dim=1, slice_sizes={1,1}, "
           "operand_batching_dims={0}, start_indices_batching_dims={0}",
           "batching dimensions differ in size"},
          {"s32[2,3] scatter(x, i, u), update_window_dims={1}, "
           "inserted_window_dims={0}, scatter_dims_to_operand_dims={0}, "
           "index_vector_dim=1, to_apply=add",
           "does not fit dimension 1"},
          {"s32[2,3] scatter(x, i, i), update_window_dims={}, "
           "inserted_window_dims={0,1}, scatter_dims_to_operand_dims={0}, "
           "index_vector_dim=1, to_apply=less",
           "gives pred[], not s32[]"},
      });
}

}  // namespace
}  // namespace misfold
