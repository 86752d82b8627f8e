#include "ir/graph.h"

#include "testing/testing.h"

namespace misfold {
namespace {

TEST(Graph, AFingerprintIgnoresNamesAndDeadNodesButNotOperandOrder) {
  const std::string start = "a = s32[] parameter(0) b = s32[] parameter(1) ";
  const uint64_t difference =
      Fingerprint(Parse(start + "y = s32[] subtract(a, b)"));
  EXPECT_EQ(difference,
            Fingerprint(Parse(
                start + "dead = s32[] negate(a) z = s32[] subtract(a, b)")));
  EXPECT_NE(difference, Fingerprint(Parse(start + "y = s32[] subtract(b, a)")));
}

TEST(Graph, ConstantsAndTheirBroadcastsAreNoOperations) {
  EXPECT_EQ(OperationCount(Parse(
                "x = s32[2] parameter(0) c = s32[] constant(1) b = s32[2] "
                "broadcast(c), dimensions={} y = s32[2] add(x, b)")),
            1);
}

}  // namespace
}  // namespace misfold
