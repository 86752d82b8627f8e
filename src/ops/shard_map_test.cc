#include "ops/shard_map.h"

#include "absl/strings/substitute.h"
#include "testing/testing.h"

namespace misfold {
namespace {

// Each of four devices runs `lines` on its quarter `x` of an s32[8].
std::string OnFourDevices(const std::string& lines, const std::string& result,
                          const std::string& out = "{devices=[4]<=[4]}") {
  return absl::Substitute(R"(
    each { x = s32[2] parameter(0) $0 }
    ENTRY main {
      x = s32[8] parameter(0)
      y = $1 shard-map(x), devices=4, in_shardings={{devices=[4]<=[4]}},
          out_shardings={$2}, to_apply=each
    })",
                          lines, result, out);
}

constexpr const char* kOneToEight = "[[1, 2, 3, 4, 5, 6, 7, 8]]";

std::string Exchanged(const std::string& lines, const std::string& result) {
  return Eval(OnFourDevices(lines, result), kOneToEight);
}

TEST(ShardMap, AllReduceSumsWithinEachGroup) {
  EXPECT_EQ(Exchanged("y = s32[2] all-reduce(x), channel_id=1, to_apply=add, "
                      "replica_groups={{0,2},{1,3}}, "
                      "use_global_device_ids=true",
                      "s32[8]"),
            "[6, 8, 10, 12, 6, 8, 10, 12]");
}

TEST(ShardMap, WithoutAChannelEachDeviceIsAlone) {
  EXPECT_EQ(Exchanged("y = s32[2] all-reduce(x), to_apply=add", "s32[8]"),
            "[1, 2, 3, 4, 5, 6, 7, 8]");
}

TEST(ShardMap, AllGatherFollowsTheOrderOfTheGroup) {
  EXPECT_EQ(Exchanged("y = s32[4] all-gather(x), channel_id=1, dimensions={0}, "
                      "replica_groups={{1,0},{2,3}}, "
                      "use_global_device_ids=true",
                      "s32[16]"),
            "[3, 4, 1, 2, 3, 4, 1, 2, 5, 6, 7, 8, 5, 6, 7, 8]");
}

TEST(ShardMap, ReduceScatterGivesEachMemberAPartOfTheSum) {
  EXPECT_EQ(Exchanged("y = s32[1] reduce-scatter(x), channel_id=1, "
                      "dimensions={0}, replica_groups={{0,1},{2,3}}, "
                      "use_global_device_ids=true, to_apply=add",
                      "s32[4]"),
            "[4, 6, 12, 14]");
}

TEST(ShardMap, AllToAllTransposesTheParts) {
  EXPECT_EQ(Exchanged("y = s32[2] all-to-all(x), channel_id=1, dimensions={0}, "
                      "replica_groups={{0,1},{2,3}}",
                      "s32[8]"),
            "[1, 3, 2, 4, 5, 7, 6, 8]");
}

TEST(ShardMap, ADeviceThatIsSentNothingGetsZeros) {
  EXPECT_EQ(Exchanged("y = s32[2] collective-permute(x), channel_id=1, "
                      "source_target_pairs={{0,1},{1,2},{2,3}}",
                      "s32[8]"),
            "[0, 0, 1, 2, 3, 4, 5, 6]");
}

TEST(ShardMap, EachDeviceKnowsItsNumber) {
  EXPECT_EQ(
      Exchanged("i = u32[] partition-id() y = u32[1] reshape(i)", "u32[4]"),
      "[0, 1, 2, 3]");
}

TEST(ShardMap, AGroupOfMissingDevicesIsAnError) {
  EXPECT_THAT(Exchanged("y = s32[2] collective-permute(x), channel_id=1, "
                        "source_target_pairs={{0,4}}",
                        "s32[8]"),
              HasSubstr("4 devices cannot form"));
}

TEST(ShardMap, DevicesThatMayDisagreeOnAResultEachHaveAGraph) {
  const auto others = [](const std::string& lines) {
    Graph graph = Parse(OnFourDevices(lines, "s32[2]", "{replicated}"));
    graph.devices = 4;
    return OtherReplicas(graph).size();
  };
  EXPECT_EQ(others("y = s32[2] negate(x)"), 3);
  EXPECT_EQ(others("y = s32[2] all-reduce(x), channel_id=1, to_apply=add"), 0);
}

}  // namespace
}  // namespace misfold
