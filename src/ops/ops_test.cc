// The value of each family of ops, worked out from the specification. In
// results, ? is an unspecified element and ~ follows an inexact one.

#include "dialects/hlo/reader.h"
#include "testing/testing.h"

namespace misfold {
namespace {

struct OpCase {
  const char* name;
  const char* graph;
  const char* inputs;
  const char* outputs;
};

constexpr OpCase kOpCases[] = {
    {"PadCropsAndDilates",
     "x = s32[3] parameter(0) c = s32[] constant(9) y = s32[5] pad(x, c), "
     "padding=-1_1_1",
     "[[1,2,3]]", "[9, 2, 9, 3, 9]"},
    {"WindowSeesInitWhereACropWas", kCropIntoWindow, "[[[669,-763]]]",
     "[[-763]]"},
    {"WindowStridesAndDilates",
     "x = s32[5] parameter(0) z = s32[] constant(0) y = s32[2] "
     "reduce-window(x, z), window={size=2 stride=2 rhs_dilate=2}, to_apply=add",
     "[[1,2,4,8,16]]", "[5, 20]"},
    {"ConvolutionPads",
     "x = s32[1,3,1] parameter(0) k = s32[2,1,1] parameter(1) y = s32[1,3,1] "
     "convolution(x, k), window={size=2 pad=1_0}, dim_labels=b0f_0io->b0f",
     "[[[[7],[11],[13]]], [[[1]],[[100]]]]", "[[[700], [1107], [1311]]]"},
    {"ConvolutionReversesAndDilatesItsBase",
     "x = s32[1,1,2] parameter(0) k = s32[1,1,2] parameter(1) y = s32[1,1,2] "
     "convolution(x, k), window={size=2 lhs_dilate=2 rhs_reversal=1}, "
     "dim_labels=bf0_oi0->bf0",
     "[[[[2,3]]], [[[1,10]]]]", "[[[20, 3]]]"},
    {"ConvolutionGroupsFeatures",
     "x = s32[1,2,1] parameter(0) k = s32[2,1,1] parameter(1) y = s32[1,2,1] "
     "convolution(x, k), window={size=1}, dim_labels=bf0_oi0->bf0, "
     "feature_group_count=2",
     "[[[[2],[3]]], [[[10]],[[100]]]]", "[[[20], [300]]]"},
    {"DotBatches",
     "a = s32[2,2] parameter(0) y = s32[2] dot(a, a), lhs_batch_dims={0}, "
     "rhs_batch_dims={1}, lhs_contracting_dims={1}, rhs_contracting_dims={0}",
     "[[[1,2],[3,4]]]", "[7, 22]"},
    {"DotOverNothingIsZero",
     "a = f32[1,0] parameter(0) y = f32[1,1] dot(a, a), "
     "lhs_contracting_dims={1}, rhs_contracting_dims={1}",
     "[[[]]]", "[[0]]"},
    {"Layouts",
     "i = s32[2,3] iota(), iota_dimension=1 t = s32[3,2] transpose(i), "
     "dimensions={1,0} r = s32[3,2] reverse(t), dimensions={0} f = s32[6] "
     "reshape(r) s = s32[2] slice(f), slice={[1:5:2]} y = s32[4] "
     "concatenate(s, s), dimensions={0}",
     "[]", "[2, 1, 2, 1]"},
    {"DynamicSlicesClamp",
     "x = s32[4] parameter(0) i = s32[] parameter(1) j = s32[] negate(i) w = "
     "s32[2] dynamic-slice(x, i), dynamic_slice_sizes={2} y = s32[4] "
     "dynamic-update-slice(x, w, j)",
     "[[1,2,3,4], 7]", "[3, 4, 3, 4]"},
    {"HugeUnsignedIndexClampsToTheEnd",
     "x = s32[2] parameter(0) i = u64[] parameter(1) y = s32[1] "
     "dynamic-slice(x, i), dynamic_slice_sizes={1}",
     "[[1,2], 18446744073709551615]", "[2]"},
    {"GatherClamps",
     "x = s32[3] parameter(0) i = s32[3] parameter(1) y = s32[3] gather(x, i), "
     "offset_dims={}, collapsed_slice_dims={0}, start_index_map={0}, "
     "index_vector_dim=1, slice_sizes={1}",
     "[[5,6,7], [-1,9,1]]", "[5, 7, 6]"},
    {"ScatterAddsAndDropsWhatIsOutside",
     "x = s32[3] parameter(0) i = s32[3] parameter(1) y = s32[3] scatter(x, i, "
     "x), update_window_dims={}, inserted_window_dims={0}, "
     "scatter_dims_to_operand_dims={0}, index_vector_dim=1, to_apply=add",
     "[[1,10,100], [0,0,3]]", "[12, 10, 100]"},
    {"CollidingWritesGiveEitherValue",
     "x = s32[3] parameter(0) i = s32[3] parameter(1) y = s32[3] scatter(x, i, "
     "x), update_window_dims={}, inserted_window_dims={0}, "
     "scatter_dims_to_operand_dims={0}, index_vector_dim=1, to_apply=second",
     "[[1,10,100], [0,0,1]]", "[10~, 100, 100]"},
    {"SelectAndScatter",
     "x = s32[4] parameter(0) s = s32[2] parameter(1) z = s32[] constant(0) y "
     "= s32[4] select-and-scatter(x, s, z), window={size=2 stride=2}, "
     "select=at_least, scatter=add",
     "[[1,5,7,2], [10,20]]", "[0, 10, 20, 0]"},
    {"SelectAndScatterIsOpenOnlyWhereItComparesANan",
     "ge { a = f32[] parameter(0) b = f32[] parameter(1) c = pred[] "
     "compare(a, b), direction=GE } ENTRY main { "
     "x = f32[3] parameter(0) s = f32[2] parameter(1) z = f32[] constant(0) y "
     "= f32[3] select-and-scatter(x, s, z), window={size=2 stride=2 pad=0_1}, "
     "select=ge, scatter=addf }",
     R"([["nan",5,"nan"], [10,20]])", "[?, ?, 20]"},
    {"Sort",
     "x = s32[3] parameter(0) y = s32[3] sort(x), dimensions={0}, "
     "to_apply=less",
     "[[3,-1,2]]", "[-1, 2, 3]"},
    {"InitThatIsNoIdentityIsUnspecified",
     "x = s32[2] parameter(0) c = s32[] constant(5) y = s32[] reduce(x, c), "
     "dimensions={0}, to_apply=add",
     "[[1,2]]", "?"},
    {"InitThatCannotMatterTwiceIsFine",
     "x = s32[2] parameter(0) c = s32[] constant(1) y = s32[] reduce(x, c), "
     "dimensions={0}, to_apply=max",
     "[[1,2]]", "2"},
    {"OrderOfAReductionIsUnspecified",
     "x = s32[3] parameter(0) c = s32[] constant(0) y = s32[] reduce(x, c), "
     "dimensions={0}, to_apply=sub",
     "[[1,2,4]]", "?"},
    {"DivisionTruncates",
     "a = s32[3] parameter(0) b = s32[3] parameter(1) q = s32[3] divide(a, b) "
     "r = s32[3] remainder(a, b) y = (s32[3], s32[3]) tuple(q, r)",
     "[[-7,1,7], [2,0,-2]]", "[-3, ?, -3] [-1, ?, 1]"},
    {"LowestByMinusOne",
     "a = s8[] parameter(0) b = s8[] parameter(1) y = s8[] divide(a, b)",
     "[-128, -1]", "?"},
    {"IntegersKeepAllBits", "a = s64[] parameter(0) y = s64[] add(a, a)",
     "[4611686018427387903]", "9223372036854775806"},
    {"ShiftsBeyondTheWidth",
     "a = s8[2] parameter(0) n = s8[2] parameter(1) l = s8[2] "
     "shift-right-logical(a, n) r = s8[2] shift-right-arithmetic(a, n) c = "
     "s8[2] count-leading-zeros(a) y = (s8[2], s8[2], s8[2]) tuple(l, r, c)",
     "[[-8,-8], [1,8]]", "[124, 0] [-4, -1] [0, 0]"},
    {"ConvertOutOfRange", "x = f32[3] parameter(0) y = s8[3] convert(x)",
     R"([[-1.75, 300, "nan"]])", "[-1, ?, ?]"},
    {"BitcastConvertSplits",
     "x = u16[] parameter(0) y = u8[2] bitcast-convert(x)", "[258]", "[2, 1]"},
    {"ClampAndSelect",
     "x = s32[3] parameter(0) a = s32[] constant(0) b = s32[] constant(5) c = "
     "s32[3] clamp(a, x, b) p = pred[3] compare(c, x), direction=EQ n = s32[3] "
     "negate(c) y = s32[3] select(p, x, n)",
     "[[-1,2,9]]", "[0, 2, -5]"},
    {"QuotientsAreInexact",
     "a = f32[] parameter(0) s = f32[] add(a, a) q = f32[] divide(s, a) y = "
     "(f32[], f32[]) tuple(s, q)",
     "[3]", "6 2~"},
    {"While",
     "go { i = s32[] parameter(0) n = s32[] constant(100) c = pred[] "
     "compare(i, n), direction=LT } twice { i = s32[] parameter(0) d = s32[] "
     "add(i, i) } ENTRY main { x = s32[] parameter(0) y = s32[] while(x), "
     "condition=go, body=twice }",
     "[3]", "192"},
    {"ConditionalTakesTheLastBranchOutOfRange",
     "same { i = s32[] parameter(0) } minus { i = s32[] parameter(0) d = s32[] "
     "negate(i) } ENTRY main { x = s32[] parameter(0) y = s32[] conditional(x, "
     "x, x), branch_computations={same, minus} }",
     "[7]", "-7"},
    {"MapCallAndFusion",
     "x = s32[2] parameter(0) a = s32[] parameter(1) m = s32[2] map(x, x), "
     "dimensions={0}, to_apply=add c = s32[] call(a, a), to_apply=add f = "
     "s32[] fusion(a, c), kind=kLoop, calls=sub y = (s32[2], s32[]) tuple(m, "
     "f)",
     "[[1,2], 5]", "[2, 4] -5"},
    {"BitcastFollowsLayouts",
     "x = s32[2,2]{0,1} parameter(0) y = s32[4]{0} bitcast(x)",
     "[[[1,2],[3,4]]]", "[1, 3, 2, 4]"},
    {"QuantizeSaturatesAndRoundsAnExactTieToEven",
     "x = f32[4] parameter(0) y = s8[4] quantize(x), scale={0.5}, "
     "zero_point={3}",
     "[[1, -100, 100, 0.25]]", "[5, -128, 127, 3]"},
    {"DequantizePerAxis",
     "x = u8[2] parameter(0) y = f32[2] dequantize(x), scale={0.5,2}, "
     "zero_point={128,1}, dimensions={0}",
     "[[0, 4]]", "[-64, 6]"},
    {"Requantize",
     "x = u8[2] parameter(0) y = s8[2] requantize(x), scale={2}, "
     "zero_point={1}, output_scale={1}, output_zero_point={-2}",
     "[[0, 200]]", "[-4, 127]"},
    {"ActivationFollowsArithmetic",
     "x = s32[3] parameter(0) y = s32[3] scalar-op(x), kind=subtract, "
     "scalar=4, reverse=true, activation=relu6",
     "[[-3,2,7]]", "[6, 2, 0]"},
};

class OpValues : public testing::TestWithParam<OpCase> {};

TEST_P(OpValues, FollowTheSpecification) {
  EXPECT_EQ(Eval(GetParam().graph, GetParam().inputs), GetParam().outputs);
}

INSTANTIATE_TEST_SUITE_P(Ops, OpValues, testing::ValuesIn(kOpCases),
                         [](const auto& test) { return test.param.name; });

TEST(Ops, AProductOfNumbersIsNoPredicate) {
  EXPECT_THAT(
      ParseHlo(Module("x = s32[1] parameter(0) y = pred[1,1] dot(x, x)"))
          .status()
          .ToString(),
      HasSubstr("cannot give pred from s32"));
}

}  // namespace
}  // namespace misfold
