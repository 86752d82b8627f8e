#include "dialects/aten/call_recipe.h"

#include "testing/testing.h"

namespace misfold::aten {
namespace {

TEST(CallRecipe, IntegersJustOutsideATypeAreTheFirstThatItLacks) {
  EXPECT_EQ(IntegersJustOutside(DType::kPred), (Ints{-1, 2}));
  EXPECT_EQ(IntegersJustOutside(DType::kU8), (Ints{-1, 256}));
  EXPECT_EQ(IntegersJustOutside(DType::kS16), (Ints{-32769, 32768}));
  EXPECT_EQ(IntegersJustOutside(DType::kS64), Ints{});
  EXPECT_EQ(IntegersJustOutside(DType::kBF16), Ints{257});
  EXPECT_EQ(IntegersJustOutside(DType::kF64), Ints{(int64_t{1} << 53) + 1});
}

}  // namespace
}  // namespace misfold::aten
