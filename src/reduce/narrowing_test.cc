#include "reduce/narrowing.h"

#include "inputs/own_inputs.h"
#include "testing/testing.h"

namespace misfold {
namespace {

// Thirty ops on large arrays, and one among them that `sample` gets wrong.
Graph ModelWithOneSubtraction() {
  std::string lines = "v0 = f32[4500] parameter(0) ";
  for (int i = 1; i <= 30; ++i) {
    absl::StrAppend(&lines, "v", i, " = f32[4500] ",
                    i == 20 ? "scalar-op" : "sine", "(v", i - 1, ")",
                    i == 20 ? ", kind=subtract, scalar=2, reverse=true " : " ");
  }
  return Parse(lines);
}

TEST(Narrowing, AModelIsCutToTheOpAtFaultAndThatIsProved) {
  const std::unique_ptr<Target> target = Open("sample");
  const Graph graph = ModelWithOneSubtraction();
  const CheckedCase whole =
      CheckCase(*target, graph, {{"faults", "direction-lower"}},
                OwnInputs(graph).value())
          .value();
  EXPECT_THAT(whole.outcome.verdict.message, HasSubstr("from tensor v20 "));
  const std::optional<CheckedCase> part = NarrowToPlace(*target, whole).value();
  ASSERT_TRUE(part.has_value());
  EXPECT_EQ(OperationCount(part->graph), 1);
  EXPECT_EQ(part->outcome.verdict.basis, Basis::kEnclosure);
}

}  // namespace
}  // namespace misfold
