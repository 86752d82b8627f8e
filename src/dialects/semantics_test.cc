// Where one format means something else than its neighbours, and syntax that
// only real files have.

#include <cmath>

#include "dialects/hlo/reader.h"
#include "testing/onnx_result.h"

namespace misfold {
namespace {

CommandResult EvalOfFile(const std::string& name, const std::string& text) {
  const Scratch scratch;
  return Misfold({"eval", scratch.Write(name, text)});
}

// It writes [1, 2] from the last place of [0, 0, 0] on.
TEST(Semantics, StableHloScatterAppliesThePartOfAWindowThatIsInBounds) {
  const std::string constants = R"(func.func @main() -> tensor<3xi32> {
    %x = "stablehlo.constant"() <{value = dense<0> : tensor<3xi32>}> : () -> tensor<3xi32>
    %i = "stablehlo.constant"() <{value = dense<2> : tensor<1xi32>}> : () -> tensor<1xi32>
    %u = "stablehlo.constant"() <{value = dense<[1, 2]> : tensor<2xi32>}> : () -> tensor<2xi32>
  )";
  const Scratch scratch;
  const std::string scatter = scratch.Write("a.mlir", constants + R"(
    %y = "stablehlo.scatter"(%x, %i, %u) <{scatter_dimension_numbers =
        #stablehlo.scatter<update_window_dims = [0], scatter_dims_to_operand_dims = [0]>}> ({
      ^bb0(%a: tensor<i32>, %b: tensor<i32>):
        "stablehlo.return"(%b) : (tensor<i32>) -> ()
    }) : (tensor<3xi32>, tensor<1xi32>, tensor<2xi32>) -> tensor<3xi32>
    return %y : tensor<3xi32> })");
  const std::string dropped =
      scratch.Write("b.mlir", constants + "return %x : tensor<3xi32> }");
  EXPECT_THAT(Misfold({"eval", scatter}).out, HasSubstr("[0, 0, 1]"));
  EXPECT_EQ(Misfold({"diff", scatter, dropped}).status, 1);
  EXPECT_EQ(Misfold({"check", scatter, "--target", "sample"}).status, 0);
}

// With equal scores, each query gives the mean of the values that it sees.
TEST(Semantics, UnidirectionalAttentionStartsAtTheFirstKey) {
  EXPECT_THAT(OnnxResult("float[1,3,1] q = {0,0,0}, float[1,4,1] v = {0,2,4,6}",
                         "y = com.microsoft.MultiHeadAttention<num_heads = 1, "
                         "unidirectional = 1>(q, v, v)")
                  .values(),
              ::testing::Pointwise(::testing::DoubleNear(1e-5), {0, 1, 3}));
}

TEST(Semantics, AttentionTakesAScaleOfZeroAsItIs) {
  const auto attended = [](const std::string& attributes) {
    return OnnxResult("float[1,1,1,1] q = {1}, float[1,1,2,1] k = {0,4}",
                      "y = Attention" + attributes + "(q, k, k)", {}, 23)
        .first();
  };
  EXPECT_NEAR(attended("<scale = 0.0>"), 2, 1e-5);
  EXPECT_NEAR(attended(""), 4 / (1 + std::exp(-4)), 1e-5);
}

TEST(Semantics, ResizeHasTheLengthAtWhichItsModelIsValid) {
  const std::string constants =
      "float[10] x = {0,1,2,3,4,5,6,7,8,9}, float[1] s = {0.7}, "
      "float[7] z = {0,0,0,0,0,0,0}";
  EXPECT_EQ(OnnxResult(constants, "y = Resize(x, , s)").values().size(), 6);
  EXPECT_EQ(OnnxResult(constants, "r = Resize(x, , s) y = Add(r, z)").values(),
            (Numbers{0, 2, 3, 4, 6, 7, 9}));
}

TEST(OrdinaryFiles, WhatOnnxPrinterWrites) {
  const CommandResult result = EvalOfFile("a.onnxtxt", R"(<
   ir_version: 10, opset_import: ["" : 18, "my.domain" : 1],
   doc_string: "a # b", metadata_props: ["a": "b"]
>
"a graph" () => (float16[2] "a/b\"", float["n+1"] y, bfloat16 z)
   <float16[2] h =  {15872,64512}, float[3] "0" =  {-inf,nan,1e-40}, bfloat16 z = {16320}>
{
   ["a node"] "a/b\"" = Identity (h)
   y = my.domain.F:second ("0")  # A comment.
}
<domain: "my.domain", overload: "second", opset_import: ["" : 18]>
F <slope: float = 2>(a) => (b)
{
   top = Constant <value_float: float = inf> ()
   c = Clip (a, "", top)
   b = LeakyRelu <alpha: float = @slope> (c)
})");
  EXPECT_THAT(result.out, HasSubstr("f16[2] [1.5, -inf]")) << result.err;
  EXPECT_THAT(result.out, HasSubstr("nan, 1e-40]"));
  EXPECT_THAT(result.out, HasSubstr("z = bf16[] 1.5"));
}

TEST(OrdinaryFiles, OnnxNodesInAnyOrder) {
  EXPECT_EQ(OnnxResult("float x = {3}, bool c = {1}", R"(
                y = If(c) <then_branch = t () => (float a) { a = Neg(late) },
                           else_branch = e () => (float b) { b = Neg(x) }>
                late = Add(early, x)
                early = Mul(x, x))")
                .first(),
            -12);
  EXPECT_THAT(EvalOfFile("a.onnxtxt", R"(<opset_import: ["" : 18]>
                  g () => (float y) { y = Neg(z) z = Neg(y) })")
                  .err,
              HasSubstr("is not defined before this use"));
}

TEST(OrdinaryFiles, HloWithoutResultShapes) {
  const Graph graph = Parse(R"(
    x = f32[2,3] parameter(0)
    t = transpose(x), dimensions={1,0}
    d = dot(x, t), lhs_contracting_dims={1}, rhs_contracting_dims={0}
    c = compare(d, d), direction=LT
    y = tuple(d, c))");
  EXPECT_EQ(graph.result_shape().ToString(), "(f32[2,2], pred[2,2])");
  for (const char* op : {"convert(x)", "reshape(x)", "iota()", "constant(1)"})
    EXPECT_THAT(ParseHlo(absl::StrCat(
                             "ENTRY m { x = f32[] parameter(0) y = ", op, " }"))
                    .status()
                    .message(),
                HasSubstr("needs a shape"));
}

TEST(OrdinaryFiles, BinaryFormatsOfMlirAreNamed) {
  using std::string_literals::operator""s;
  EXPECT_THAT(EvalOfFile("a.tosa", "\x14\0\0\0TOSA\0\0\0\0"s).err,
              HasSubstr("TOSA FlatBuffer"));
  EXPECT_THAT(EvalOfFile("a.bin", "ML\xefR\0vhlo\0"s).err,
              HasSubstr("portable artifact"));
}

TEST(Limits, OnlyACounterLetsALoopDoMuchWork) {
  const auto loop = [](const std::string& trips) {
    return EvalOfFile(
        "a.onnxtxt",
        R"(<opset_import: ["" : 18]>
      g (int32[256,256] x) => (int32[256,256] y) <bool c = {1}, int64 n = {1100}> {
        y = Loop()" +
            trips +
            R"(, c, x) <body = b (int64 i, bool d, int32[256,256] a) => (bool e, int32[256,256] z) {
          e = Identity(d) z = Neg(a) }> })");
  };
  EXPECT_THAT(loop("").err, HasSubstr("limit of 67108864 computed elements"));
  EXPECT_EQ(loop("n").status, 0);
}

}  // namespace
}  // namespace misfold
