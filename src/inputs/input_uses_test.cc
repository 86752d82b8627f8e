#include "inputs/input_uses.h"

#include "testing/testing.h"
#include "value/text.h"

namespace misfold {
namespace {

// Of the first input.
std::string UseIn(const std::string& lines) {
  constexpr std::array kNames = {"unknown", "positive", "mask", "length",
                                 "index"};
  const InputUse use = InferInputUses(Parse(lines))[0];
  return absl::StrCat(kNames[use.kind], " ", use.range.low, ":",
                      use.range.high);
}

TEST(InputUses, AnIndexStaysWithinItsSmallestTable) {
  const std::string rows =
      ", offset_dims={1}, collapsed_slice_dims={0}, start_index_map={0}, "
      "index_vector_dim=1, slice_sizes={1,2} ";
  EXPECT_EQ(UseIn("i = s32[3] parameter(0) big = f32[90,2] parameter(1) "
                  "small = f32[40,2] parameter(2) two = s32[] constant(2) "
                  "twos = s32[3] broadcast(two), dimensions={} "
                  "j = s32[3] add(i, twos) a = f32[3,2] gather(big, i)" +
                  rows + "b = f32[3,2] gather(small, j)" + rows +
                  "y = f32[3,2] add(a, b)"),
            "index 0:37");
}

TEST(InputUses, MasksLengthsAndDivisorsAreToldByTheirUsers) {
  EXPECT_EQ(UseIn("m = s32[] parameter(0) f = f32[] convert(m) "
                  "one = f32[] constant(1) y = f32[] subtract(one, f)"),
            "mask 0:1");
  EXPECT_EQ(UseIn("n = s32[2] parameter(0) "
                  "b = s32[2,5] broadcast(n), dimensions={0} "
                  "i = s32[2,5] iota(), iota_dimension=1 "
                  "y = pred[2,5] compare(i, b), direction=LT"),
            "length 1:5");
  EXPECT_EQ(UseIn("s = f32[3] parameter(0) x = f32[3] parameter(1) "
                  "y = f32[3] divide(x, s)"),
            "positive 0.5:1.5");
  EXPECT_EQ(UseIn("x = f32[] parameter(0) one = f32[] constant(1) "
                  "y = f32[] subtract(one, x)"),
            "unknown 0:0");
}

TEST(InputUses, AMaskHasBothValues) {
  Random random(0);
  EXPECT_EQ(TensorText(NumbersForUse(Shape(DType::kS64, {1, 2}),
                                     {InputUse::kMask}, random)),
            "[[1, 0]]");
}

TEST(InputUses, TheUserCanGiveARange) {
  const Scratch scratch;
  const std::string graph = scratch.Write(
      "g.hlo", Module("x = s8[2] parameter(0) y = s8[2] negate(x)"));
  const auto eval = [&](const std::string& range) {
    const CommandResult result = Misfold({"eval", graph, "--range", range});
    return result.out + result.err;
  };
  EXPECT_THAT(eval("x=41:41.5"), HasSubstr("[-41, -41]"));
  EXPECT_THAT(eval("z=0:1"), HasSubstr("the graph has x"));
  EXPECT_THAT(eval("x=0:300"), HasSubstr("too wide for s8"));
  EXPECT_THAT(eval("x=2:1"), HasSubstr("holds no value"));
  EXPECT_THAT(eval("x=2"), HasSubstr("NAME=LOW:HIGH"));
}

TEST(InputUses, ARangeNamesTheInputsOfAFormatThatHasNoNames) {
  const Scratch scratch;
  const std::string graph = scratch.Write("g.mlir", R"(
      func.func @main(%a: tensor<i8>) -> tensor<i8> {
        %0 = "stablehlo.negate"(%a) : (tensor<i8>) -> tensor<i8>
        return %0 : tensor<i8>
      })");
  EXPECT_THAT(Misfold({"eval", graph, "--range", "x=41:41"}).out,
              HasSubstr("y = s8[] -41"));
}

}  // namespace
}  // namespace misfold
