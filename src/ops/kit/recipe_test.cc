#include "ops/kit/recipe.h"

#include <set>

#include "ops/families.h"
#include "testing/testing.h"

namespace misfold::kit {
namespace {

// The op under test has up to three operands, and gives the first.
class RecipeTest : public testing::Test {
 protected:
  Recipe Start(const Ints& dims) {
    return {*ops_.Find("First"), draft_,
            draft_.Parameter(Shape(DType::kF32, dims))};
  }

  std::vector<Op> Ops() const {
    std::vector<Op> ops = CoreOps();
    ops.push_back(MakeOp(
        {.name = "First",
         .operands = {1, 3},
         .attributes = {Real("alpha", 0.5), Choice("mode", {"a", "b", "c"}),
                        FixedFlag("fixed", "1"), Omissions()},
         .lower = [](const Site& in) -> Lowered { return in[0].Core("copy"); },
         .habits = &habits_}));
    return ops;
  }

  Habits habits_;
  const OpTable ops_{Ops()};
  BodyCache bodies_{ops_};
  Random random_{1};
  Draft draft_{bodies_, random_, kArrayTypes};
};

TEST_F(RecipeTest, FieldsStartAtTheirDefaultsAndVaryWithinTheirChoices) {
  Recipe r = Start({2});
  EXPECT_EQ(r.node().real_attribute(0), 0.5);
  std::set<int64_t> modes;
  for (int i = 0; i < 30; ++i) {
    r.Vary("mode", 100).Vary("fixed", 100).Vary("absent", 100);
    modes.insert(r.node().attribute(1));
    EXPECT_EQ(r.node().attribute(2), 0);
  }
  EXPECT_THAT(modes, testing::ElementsAre(1, 2));
}

TEST_F(RecipeTest, OnlyAnOperandThatIsOmittedBeforeAnotherLeavesAGap) {
  const NodeId x = Start({2}).x();
  const auto gaps = [&](const NodeIds& operands) {
    const NodeId id = Start({2}).Add(operands);
    return id == kNoNode ? Ints{-1} : draft_.graph()[id].attributes[3];
  };
  EXPECT_EQ(gaps({x, kLeftOut, x}), Ints{1});
  EXPECT_EQ(gaps({x, kLeftOut, kLeftOut}), Ints{});
  EXPECT_EQ(gaps({x, kNoNode}), Ints{-1});
}

TEST_F(RecipeTest, PartnersBroadcastAsTheDialectAllows) {
  const Ints dims = {2, 1, 3};
  for (const bool equal_ranks : {false, true}) {
    habits_.needs_equal_ranks = equal_ranks;
    Recipe r = Start(dims);
    for (const bool may_grow : {false, true}) {
      std::set<size_t> ranks;
      bool grew = false;
      for (int i = 0; i < 500; ++i) {
        Ints sizes = r.Broadcastable(dims, may_grow);
        ranks.insert(sizes.size());
        sizes.insert(sizes.begin(), 4 - sizes.size(), 1);
        EXPECT_THAT(
            sizes, testing::ElementsAre(1, testing::AnyOf(1, 2), testing::Ge(1),
                                        testing::AnyOf(1, 3)));
        grew = grew || sizes[2] > 1;
      }
      EXPECT_EQ(grew, may_grow);
      EXPECT_EQ(ranks.size(), equal_ranks ? 1 : (may_grow ? 5 : 4));
    }
  }
}

TEST_F(RecipeTest, RegroupedSizesKeepTheCountOfElements) {
  Recipe r = Start({4, 1, 3});
  std::set<Ints> seen;
  for (int i = 0; i < 200; ++i) seen.insert(r.Regrouped(i % 3));
  for (const Ints& sizes : seen)
    EXPECT_EQ(Shape(DType::kF32, sizes).element_count(), 12);
  EXPECT_THAT(seen,
              testing::IsSupersetOf({Ints{12}, Ints{4, 3}, Ints{2, 2, 1, 3}}));
}

TEST_F(RecipeTest, IndicesSpanTheirAxisAndNoMore) {
  Recipe r = Start({3});
  const Shape shape(DType::kS64, {100});
  const NodeId id = r.Indices(shape, {2}, /*from_end_percent=*/50);
  std::set<int64_t> seen;
  for (int i = 0; i < 100; ++i)
    seen.insert(draft_.graph()[id].literal.At(i).bits);
  EXPECT_THAT(seen, testing::ElementsAre(-2, -1, 0, 1));
  EXPECT_EQ(r.Indices(shape, {0}, /*from_end_percent=*/0), kNoNode);
}

}  // namespace
}  // namespace misfold::kit
