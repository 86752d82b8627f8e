#include "ir/sharding.h"
#include "reduce/moves.h"
#include "testing/testing.h"

namespace misfold {
namespace {

// Applies the moves for as long as a candidate is `failing`.
Graph WithFewestSplits(Graph best,
                       absl::FunctionRef<bool(const Graph&)> failing) {
  std::set<uint64_t> tried = {Fingerprint(best)};
  const auto take = [&](Graph candidate) {
    if (!tried.insert(Fingerprint(candidate)).second || !failing(candidate))
      return false;
    best = std::move(candidate);
    return true;
  };
  while (UseFewerDevices(Graph(best), take) ||
         ShrinkShardings(Graph(best), take)) {
  }
  return best;
}

constexpr const char* kOnSixDevices = R"(
  x = s32[6,6] parameter(0), sharding={devices=[2,3]<=[6]}
  y = s32[6,6] negate(x), sharding={devices=[6,1]<=[6]})";

TEST(ReducingDevices, KeepsOnlyTheSplitThatIsNeeded) {
  const Graph reduced =
      WithFewestSplits(Parse(kOnSixDevices), [](const Graph& graph) {
        const Sharding* input = ShardingOf(graph[0]);
        return input != nullptr && !input->is_replicated() &&
               input->tiles[1] > 1;
      });
  EXPECT_EQ(reduced.devices, 2);
  EXPECT_THAT(reduced[0].sharding->tiles, testing::ElementsAre(1, 2));
  const Sharding* output = ShardingOf(reduced[1]);
  EXPECT_TRUE(output == nullptr || output->is_replicated());
}

TEST(ReducingDevices, AFailureThatNeedsNoneEndsOnOne) {
  const Graph reduced =
      WithFewestSplits(Parse(kOnSixDevices), [](const Graph&) { return true; });
  EXPECT_EQ(reduced.devices, 1);
  EXPECT_THAT(OwnText(reduced), Not(HasSubstr("sharding")));
}

}  // namespace
}  // namespace misfold
