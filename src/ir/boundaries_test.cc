#include "ir/boundaries.h"

#include <set>

#include "testing/testing.h"
#include "value/text.h"

namespace misfold {
namespace {

// The texts of 3000 values. Each must be a value of its type.
std::set<std::string> ValuesFrom(Element (*pick)(DType, Random&), DType type) {
  Random random(1);
  std::set<std::string> texts;
  int foreign = 0;
  for (int i = 0; i < 3000; ++i) {
    const Element x = pick(type, random);
    texts.insert(ElementText(type, x));
    const bool fits =
        IsFloat(type)
            ? std::isnan(x.real()) || RoundTo(type, x.real()) == x.real()
            : WrapTo(type, x.integer(type)) == x.integer(type);
    if (!fits || x.marks != 0) ++foreign;
  }
  EXPECT_EQ(foreign, 0) << TypeName(type);
  return texts;
}

TEST(Boundaries, ValuesFitTheirTypeAndReachItsEdges) {
  for (DType type : kElementTypes) {
    const std::set<std::string> constants = ValuesFrom(ConstantValue, type);
    for (double number : {0, 1, -1, 2})
      EXPECT_TRUE(
          constants.contains(ElementText(type, Element::Of(type, number))))
          << TypeName(type) << " " << number;
  }
  const auto reaches = [](DType type,
                          std::initializer_list<const char*> edges) {
    const std::set<std::string> texts = ValuesFrom(EdgeValue, type);
    for (const char* edge : edges) EXPECT_TRUE(texts.contains(edge)) << edge;
  };
  reaches(DType::kS8, {"-128", "-127", "126", "127", "-1", "7", "8"});
  reaches(DType::kS32, {"-2147483648", "2147483647", "255", "256", "32768"});
  reaches(DType::kU64, {"0", "9223372036854775808", "18446744073709551615"});
  reaches(DType::kF32, {"nan", "inf", "-inf", "-0", "16777216", "1e-45"});
}

TEST(Boundaries, LowestAndHighestAreTheIdentitiesOfMaximumAndMinimum) {
  const auto ends = [](DType type) {
    return ElementText(type, LowestValue(type)) + " " +
           ElementText(type, HighestValue(type));
  };
  EXPECT_EQ(ends(DType::kPred), "false true");
  EXPECT_EQ(ends(DType::kS64), "-9223372036854775808 9223372036854775807");
  EXPECT_EQ(ends(DType::kU16), "0 65535");
  EXPECT_EQ(ends(DType::kBF16), "-inf inf");
}

TEST(Boundaries, DistinctValuesDifferAndAreShuffled) {
  Random random(1);
  for (DType type : {DType::kS8, DType::kU8, DType::kBF16, DType::kS64}) {
    const Tensor tensor = DistinctValues(Shape(type, {10, 10}), random);
    std::vector<double> sizes;
    for (const Element& x : tensor.elements())
      sizes.push_back(std::abs(x.number(type)));
    EXPECT_FALSE(absl::c_is_sorted(sizes));
    EXPECT_EQ(std::set(sizes.begin(), sizes.end()).size(), 100);
  }
}

}  // namespace
}  // namespace misfold
