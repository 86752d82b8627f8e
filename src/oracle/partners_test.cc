#include "oracle/partners.h"

#include "testing/testing.h"

namespace misfold {
namespace {

std::string PlaceBetween(const std::string& before, const std::string& after) {
  const std::string start =
      "x = f32[3] parameter(0) k = f32[3] constant({0.3, 0.7, 1.1}) ";
  const Graph graph = Parse(start + before);
  return WhereGraphsPart(graph, Parse(start + after),
                         ParseInputs(graph, "[[0.9, -0.4, 0.2]]"));
}

TEST(Partners, ASlipIsFoundThoughOneOfItsUsersHidesIt) {
  const std::string rest =
      " q = f32[3] multiply(d, d) e = f32[3] exponential(q) "
      "y = f32[3] divide(d, e)";
  EXPECT_THAT(PlaceBetween("d = f32[3] subtract(x, k)" + rest,
                           "d = f32[3] subtract(k, x)" + rest),
              HasSubstr("from tensor d (subtract) on"));
}

TEST(Partners, ALegalRewriteBeforeTheSlipIsPassedOver) {
  EXPECT_EQ(
      PlaceBetween("a = f32[3] multiply(x, k) b = f32[3] multiply(a, k) "
                   "c = f32[3] tanh(b) y = f32[3] exponential(c)",
                   "j = f32[3] constant({0.09, 0.49, 1.21}) "
                   "t1 = f32[3] multiply(x, j) t2 = f32[3] sine(t1) "
                   "t3 = f32[3] exponential(t2)"),
      "the graphs differ from tensor c (tanh) on; in the rewritten graph, "
      "from t2 (sine)");
}

TEST(Partners, AWrongEpsilonIsNamedAndNotItsUser) {
  const auto with = [](const std::string& epsilon) {
    return "e = f32[3] constant({0, 0, " + epsilon +
           "}) q = f32[3] multiply(x, x) v = f32[3] add(q, e) "
           "y = f32[3] sqrt(v)";
  };
  EXPECT_THAT(PlaceBetween(with("1e-20"), with("1e-3")),
              HasSubstr("from tensor v (add) on"));
}

TEST(Partners, EqualGraphsDoNotPart) {
  EXPECT_EQ(PlaceBetween("y = f32[3] add(x, k)", "z = f32[3] add(k, x)"), "");
}

}  // namespace
}  // namespace misfold
