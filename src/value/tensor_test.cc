#include "value/tensor.h"

#include "gtest/gtest.h"
#include "value/contraction.h"
#include "value/index.h"

namespace misfold {
namespace {

Tensor Counting(DType type, const Ints& dims) {
  std::vector<double> numbers(Product(dims));
  for (size_t i = 0; i < numbers.size(); ++i)
    numbers[i] = static_cast<double>(i % 101);
  return Tensor::Of(Shape(type, dims), numbers);
}

TEST(Tensor, LargeArraysOfEveryTypeArePackedAndReadAlike) {
  for (DType type : kElementTypes) {
    const Tensor tensor = Counting(type, {kPackedFrom});
    ASSERT_TRUE(tensor.is_packed());
    EXPECT_EQ(std::ssize(tensor.packed()->bytes()),
              kPackedFrom * ByteWidth(type));
    EXPECT_EQ(tensor.At(7).number(type), type == DType::kPred ? 1 : 7);
    EXPECT_EQ(tensor[7].bits, tensor.At(7).bits);
    EXPECT_EQ(tensor.Clone().ToBytes(), tensor.ToBytes());
  }
}

TEST(Tensor, WritingAnElementUnpacksAndLeavesCopiesAlone) {
  const Tensor weights = Counting(DType::kF32, {kPackedFrom});
  Tensor marked = weights;
  marked[3].marks |= kUnspecified;
  EXPECT_EQ(marked.Marks(), kUnspecified);
  EXPECT_EQ(marked.At(4).real(), 4);
  EXPECT_EQ(weights.Marks(), 0);
}

TEST(Tensor, MovingPackedNumbersKeepsThemPacked) {
  const Tensor packed = Counting(DType::kF16, {8, 16, 9});
  const Tensor moved = Transposed(packed, {2, 0, 1});
  EXPECT_TRUE(moved.is_packed());
  EXPECT_EQ(moved.At(1).real(), 9);
  EXPECT_EQ(moved.ToBytes(), Transposed(packed.Clone(), {2, 0, 1}).ToBytes());
}

TEST(Tensor, BothFormsContractToTheSameSums) {
  const Tensor rows = Counting(DType::kF32, {20, 64});
  const Shape shape(DType::kF32, {20, 20});
  double first = 0;
  for (int k = 0; k < 64; ++k) first += k * k;
  std::string enclosed;
  for (Numerics numerics : {Numerics::kEnclosures, Numerics::kDoubles}) {
    Tensor sums = ForContraction(numerics, shape, 64, rows, rows);
    Contract(numerics, {20, 20, 64}, {rows, 0}, {rows, 0}, sums, 0);
    EXPECT_EQ(sums.is_packed(), numerics == Numerics::kDoubles);
    EXPECT_EQ(sums.At(0).real(), first);
    if (enclosed.empty()) enclosed = sums.ToBytes();
    EXPECT_EQ(sums.ToBytes(), enclosed);
  }
}

}  // namespace
}  // namespace misfold
