#include "ir/sharding.h"

#include "testing/testing.h"

namespace misfold {
namespace {

using ::testing::ElementsAre;

TEST(Sharding, TheOrderOfAMeshsAxesDecidesWhoHasEachTile) {
  const MeshAxes mesh = AxesOfMesh({2, 3});
  EXPECT_THAT(ShardingFor({{mesh[0]}, {mesh[1]}}, 6).tile_of,
              ElementsAre(0, 1, 2, 3, 4, 5));
  EXPECT_THAT(ShardingFor({{mesh[1], mesh[0]}}, 6).tile_of,
              ElementsAre(0, 2, 4, 1, 3, 5));
  EXPECT_THAT(ShardingFor({{}, {mesh[0]}}, 6).tile_of,
              ElementsAre(0, 0, 0, 1, 1, 1));
  EXPECT_TRUE(ShardingFor({{}, {}}, 6).is_replicated());
}

TEST(Sharding, SplitsAreFoundOnlyOnAMeshThatTheTilesFollow) {
  const MeshAxes mesh = AxesOfMesh({2, 3});
  const Splits splits = {{mesh[1]}, {mesh[0]}};
  EXPECT_EQ(SplitsOf(ShardingFor(splits, 6), 2, {2, 3}), splits);
  EXPECT_EQ(SplitsOf(ShardingFor(splits, 6), 2, {3, 2}), std::nullopt);
  EXPECT_EQ(SplitsOf({.tiles = {4}, .tile_of = {3, 2, 1, 0}}, 1, {2, 2}),
            std::nullopt);
}

TEST(Sharding, AnAxisThatDoesNotDivideIsPadded) {
  const Sharding in_four = {.tiles = {4}, .tile_of = {0, 1, 2, 3}};
  EXPECT_THAT(ShardShape(in_four, Shape(DType::kF32, {5})).dims,
              ElementsAre(2));
  EXPECT_FALSE(SplitsEvenly(in_four, Shape(DType::kF32, {5})));
  EXPECT_TRUE(SplitsEvenly(in_four, Shape(DType::kF32, {8})));
}

TEST(Sharding, OneThatDoesNotFitIsRefused) {
  const auto error = [](const Sharding& sharding) {
    return CheckSharding(sharding, Shape(DType::kF32, {4}), 4).ToString();
  };
  EXPECT_EQ(error({{2}, {0, 1, 1, 0}}), "OK");
  EXPECT_THAT(error({{2, 2}, {0, 1, 2, 3}}), HasSubstr("has 2 axes"));
  EXPECT_THAT(error({{2}, {0, 1}}), HasSubstr("is for 2 devices"));
  EXPECT_THAT(error({{8}, {0, 1, 2, 3}}), HasSubstr("more tiles"));
  EXPECT_THAT(error({{2}, {0, 0, 0, 1}}), HasSubstr("as many devices"));
}

TEST(Sharding, AListSurvivesAsNumbers) {
  const std::vector<Sharding> list = {{}, {{2, 1}, {1, 0}}};
  EXPECT_EQ(DecodeShardings(EncodeShardings(list)), list);
  EXPECT_TRUE(DecodeShardings({5, 1}).empty());
}

}  // namespace
}  // namespace misfold
