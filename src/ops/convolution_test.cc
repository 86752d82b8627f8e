// Sums of products. Values are worked out from the specification.

#include "testing/op_cases.h"

namespace misfold {
namespace {

TEST(Convolution, Values) {
  ExpectValues({
      {"ConvolutionPads",
       "x = s32[1,3,1] parameter(0) "
       "k = s32[2,1,1] parameter(1) "
       "y = s32[1,3,1] convolution(x, k), window={size=2 pad=1_0}, "
       "    dim_labels=b0f_0io->b0f",
       "[[[700], [1107], [1311]]]", "[[[[7],[11],[13]]], [[[1]],[[100]]]]"},
      {"ConvolutionReversesAndDilatesItsBase",
       "x = s32[1,1,2] parameter(0) "
       "k = s32[1,1,2] parameter(1) "
       "y = s32[1,1,2] convolution(x, k), window={size=2 lhs_dilate=2 "
       "    rhs_reversal=1}, dim_labels=bf0_oi0->bf0",
       "[[[20, 3]]]", "[[[[2,3]]], [[[1,10]]]]"},
      {"ConvolutionGroupsFeatures",
       "x = s32[1,2,1] parameter(0) "
       "k = s32[2,1,1] parameter(1) "
       "y = s32[1,2,1] convolution(x, k), window={size=1}, "
       "    dim_labels=bf0_oi0->bf0, feature_group_count=2",
       "[[[20], [300]]]", "[[[[2],[3]]], [[[10]],[[100]]]]"},
      {"KernelIsNotFlipped",
       "x = s32[1,1,3] constant({{{1,2,3}}}) "
       "k = s32[1,1,2] constant({{{10,1}}}) "
       "y = s32[1,1,2] convolution(x, k), window={size=2}, "
       "    dim_labels=bf0_oi0->bf0",
       "[[[12, 23]]]"},
      {"KernelDilation",
       "x = s32[1,1,3] constant({{{1,2,3}}}) "
       "k = s32[1,1,2] constant({{{10,1}}}) "
       "y = s32[1,1,1] convolution(x, k), window={size=2 rhs_dilate=2}, "
       "    dim_labels=bf0_oi0->bf0",
       "[[[13]]]"},
      {"ReversalOfADilatedKernel",
       "x = s32[1,1,3] constant({{{1,2,3}}}) "
       "k = s32[1,1,2] constant({{{10,1}}}) "
       "y = s32[1,1,2] convolution(x, k), window={size=2 pad=0_1 "
       "    rhs_dilate=2 rhs_reversal=1}, dim_labels=bf0_oi0->bf0",
       "[[[31, 2]]]"},
      {"CropFollowsBaseDilation",
       "x = s32[1,1,3] constant({{{1,2,3}}}) "
       "k = s32[1,1,2] constant({{{10,1}}}) "
       "y = s32[1,1,4] convolution(x, k), window={size=2 pad=-1_1 "
       "    lhs_dilate=2}, dim_labels=bf0_oi0->bf0",
       "[[[2, 20, 3, 30]]]"},
      {"StrideStartsInThePadding",
       "x = s32[1,1,3] constant({{{1,2,3}}}) "
       "k = s32[1,1,2] constant({{{10,1}}}) "
       "y = s32[1,1,2] convolution(x, k), window={size=2 stride=2 pad=1_1}, "
       "    dim_labels=bf0_oi0->bf0",
       "[[[1, 23]]]"},
      {"KernelLargerThanTheInput",
       "x = s32[1,1,3] constant({{{1,2,3}}}) "
       "k = s32[1,1,2] constant({{{10,1}}}) "
       "y = s32[1,1,0] convolution(x, k), window={size=2 rhs_dilate=3}, "
       "    dim_labels=bf0_oi0->bf0",
       "[[[]]]"},
      {"LabelsPermuteSpatialAxes",
       "x = s32[1,1,2,3] constant({{{{1,2,3},{4,5,6}}}}) "
       "k = s32[2,1,1,1] constant({{{{10}}},{{{1}}}}) "
       "y = s32[2,2,1,1] convolution(x, k), window={size=1x2}, "
       "    dim_labels=bf01_10io->10bf",
       "[[[[12]], [[45]]], [[[23]], [[56]]]]"},
      {"GroupsAreBlocksOfFeatures",
       "x = s32[1,4] constant({{1,2,3,4}}) "
       "k = s32[4,2] constant({{1,0},{0,1},{10,0},{0,10}}) "
       "y = s32[1,4] convolution(x, k), dim_labels=bf_oi->bf, "
       "    feature_group_count=2",
       "[[1, 2, 30, 40]]"},
      {"BatchGroupsBecomeFeatures",
       "x = s32[4,1] constant({{1},{2},{3},{4}}) "
       "k = s32[2,1] constant({{10},{100}}) "
       "y = s32[2,2] convolution(x, k), dim_labels=bf_oi->bf, "
       "    batch_group_count=2",
       "[[10, 300], [20, 400]]"},
  });
}

TEST(Convolution, ShapeErrors) {
  ExpectRefusals(
      "x = s32[3,2,4] parameter(0) "
      "k = s32[3,1,2] parameter(1) "
      "w = s32[2,2,2] parameter(2) ",
      {
          {"s32[3,3,3] convolution(x, k), window={size=2}, "
           "dim_labels=bf0_oi0->bf0",
           "the input has 2 features"},
          {"s32[3,3,3] convolution(x, k), window={size=2}, "
           "dim_labels=bf0_oi0->bf0, feature_group_count=2",
           "must divide the output features"},
          {"s32[1,2,3] convolution(x, w), window={size=2}, "
           "dim_labels=bf0_oi0->bf0, batch_group_count=2",
           "must divide the batch"},
          {"s32[3,2,3] convolution(x, w), window={size=2}, "
           "dim_labels=bf0_oi0->bf0, feature_group_count=0",
           "must be positive"},
          {"s32[3,2,2] convolution(x, w), window={size=3}, "
           "dim_labels=bf0_oi0->bf0",
           "is not the kernel's"},
          {"s32[3,2,4] convolution(x, w), window={size=2}, "
           "dim_labels=bf0_oi0->bf0",
           "gives s32[3,2,3]"},
      });
}

TEST(Dot, Values) {
  ExpectValues({
      {"DotBatches",
       "a = s32[2,2] parameter(0) "
       "y = s32[2] dot(a, a), lhs_batch_dims={0}, rhs_batch_dims={1}, "
       "    lhs_contracting_dims={1}, rhs_contracting_dims={0}",
       "[7, 22]", "[[[1,2],[3,4]]]"},
      {"DotOverNothingIsZero",
       "a = f32[1,0] parameter(0) "
       "y = f32[1,1] dot(a, a), lhs_contracting_dims={1}, "
       "    rhs_contracting_dims={1}",
       "[[0]]", "[[[]]]"},
      {"MatrixByVector",
       "x = s32[2,3] constant({{1,2,3},{4,5,6}}) "
       "w = s32[3] constant({100,10,1}) "
       "y = s32[2] dot(x, w), lhs_contracting_dims={1}, "
       "    rhs_contracting_dims={0}",
       "[123, 456]"},
      {"OuterProduct",
       "x = s32[3] constant({1,2,3}) "
       "w = s32[2] constant({1,10}) "
       "y = s32[2,3] dot(w, x)",
       "[[1, 2, 3], [10, 20, 30]]"},
      {"ContractingAxesPairInOrder",
       "x = s32[2,2] constant({{1,2},{3,4}}) "
       "w = s32[2,2] constant({{1000,100},{10,1}}) "
       "y = s32[] dot(x, w), lhs_contracting_dims={0,1}, "
       "    rhs_contracting_dims={1,0}",
       "1324"},
      {"BatchAxesComeFirst",
       "x = s32[2,3] constant({{1,2,3},{4,5,6}}) "
       "w = s32[3] constant({1,10,100}) "
       "y = s32[3,2] dot(x, w), lhs_batch_dims={1}, rhs_batch_dims={0}",
       "[[1, 4], [20, 50], [300, 600]]"},
      {"SumsInTheResultType",
       "x = s8[2] constant({100,-100}) "
       "y = s32[] dot(x, x), lhs_contracting_dims={0}, "
       "    rhs_contracting_dims={0}",
       "20000"},
      {"WrapsInItsOwnType",
       "x = u8[2] constant({16,3}) "
       "y = u8[] dot(x, x), lhs_contracting_dims={0}, "
       "    rhs_contracting_dims={0}",
       "9"},
  });
}

TEST(Dot, ShapeErrors) {
  ExpectRefusals(
      "m = s32[2,3] parameter(0) "
      "x = s32[1] parameter(1) ",
      {
          {"s32[2,3] dot(m, m), lhs_contracting_dims={1}, "
           "rhs_contracting_dims={0}",
           "contracting dimensions differ"},
          {"s32[2,3,2] dot(m, m), lhs_batch_dims={0}, rhs_batch_dims={1}",
           "batch dimensions differ"},
          {"s32[2] dot(m, m), lhs_batch_dims={0}, rhs_batch_dims={0}, "
           "lhs_contracting_dims={0}, rhs_contracting_dims={0}",
           "distinct axes below 2"},
          {"pred[1,1] dot(x, x)", "cannot give pred from s32"},
      });
}

}  // namespace
}  // namespace misfold
