#include "ir/edit.h"
#include "ir/sharding.h"
#include "testing/testing.h"

namespace misfold {
namespace {

absl::StatusOr<Graph> InputSharded(const std::string& sharding) {
  return ParseOwnText(
      Module("x = s32[4,4] parameter(0), sharding=" + sharding));
}

TEST(HloPlacement, EachSpellingOfAShardingIsRead) {
  const Sharding by_columns = {.tiles = {1, 2}, .tile_of = {0, 1, 0, 1}};
  for (const char* text :
       {"{devices=[1,2,2]0,2,1,3 last_tile_dim_replicate}",
        "{devices=[1,2,2]<=[2,2]T(1,0) last_tile_dim_replicate}",
        "{devices=[1,2,2]<=[2,2]T(1,0) last_tile_dims={replicated}}",
        "{mesh['a'=2,'b'=2], [{}, {'b'}]}"}) {
    const absl::StatusOr<Graph> graph = InputSharded(text);
    ASSERT_TRUE(graph.ok()) << graph.status();
    EXPECT_EQ(graph->devices, 4) << text;
    EXPECT_EQ(*(*graph)[0].sharding, by_columns) << text;
  }
}

TEST(HloPlacement, AShardingThatCannotBeIsAnError) {
  for (const char* text :
       {"{devices=[2]<=[2]}", "{devices=[2,1]0,0}", "{devices=[2,1]<=[3]}",
        "{devices=[0,1]<=[0]}", "{devices=[99999,99999]<=[9999800001]}",
        "{mesh['a'=2], [{'b'}, {}]}", "{mesh['a'=2], [{'a'}, {'a'}]}"})
    EXPECT_FALSE(InputSharded(text).ok()) << text;
}

TEST(HloPlacement, ACollectiveOutsideAPartitionedModuleIsRefused) {
  EXPECT_TRUE(absl::IsUnimplemented(
      ParseOwnText(Module("x = s32[2] parameter(0) "
                          "y = s32[2] all-reduce(x), to_apply=add"))
          .status()));
}

TEST(HloPlacement, ADonatedInputGoesToTheFirstOutputOfItsShape) {
  const Graph graph = ParseOwnText(R"(
    HloModule m, buffer_donor={ (1, {}) }
    ENTRY main {
      x = s32[] parameter(0)
      w = f32[2] parameter(1)
      a = s32[1] reshape(x)
      b = f32[2] negate(w)
      y = (s32[1], f32[2]) tuple(a, b)
    })")
                          .value();
  EXPECT_THAT(DonatedInputs(graph), testing::ElementsAre(std::pair(1, 1)));
  EXPECT_THAT(OwnText(graph),
              HasSubstr("input_output_alias={ {1}: (1, {}, may-alias) }"));
}

}  // namespace
}  // namespace misfold
