#include "ir/verifier.h"

#include "testing/testing.h"

namespace misfold {
namespace {

TEST(Verifier, NamesWhatIsBrokenInAnEditedGraph) {
  const Graph valid = Parse(
      "a = s32[2] parameter(0) b = s32[2] parameter(1) z = s32[] constant(0) "
      "p = pred[2] compare(a, b), direction=LT "
      "y = s32[] reduce(a, z), dimensions={0}, to_apply=add");
  ASSERT_EQ(Verify(valid), absl::OkStatus());
  struct Damage {
    void (*apply)(Graph&);
    const char* error;
  };
  constexpr Damage kDamages[] = {
      {[](Graph& g) { g.root = kNoNode; }, "has no root"},
      {[](Graph& g) { g.root = 5; }, "has no root"},
      {[](Graph& g) { g[3].operands[1] = 3; }, "stands after its user"},
      {[](Graph& g) { g[3].operands[1] = kNoNode; }, "stands after its user"},
      {[](Graph& g) { g[3].operands.pop_back(); }, "takes 2 operand(s), not 1"},
      {[](Graph& g) { g[3].operands.push_back(0); }, "2 operand(s), not 3"},
      {[](Graph& g) { g[3].shape.dims = {3}; }, "gives pred[2], not pred[3]"},
      {[](Graph& g) { g[3].attributes.pop_back(); }, "number of attributes"},
      {[](Graph& g) { g[3].attributes[0] = {}; }, "needs one direction"},
      {[](Graph& g) { g[3].attributes[0] = {6}; }, "no such direction"},
      {[](Graph& g) { g[4].attributes[0] = {INT64_MIN}; }, "beyond the limit"},
      {[](Graph& g) { g[4].bodies.clear(); }, "needs 1 computation(s)"},
      {[](Graph& g) { g[2].literal = {}; }, "has no value"},
      {[](Graph& g) { g[0].literal = g[2].literal; },
       "holds s32[], not s32[2]"},
      {[](Graph& g) { g[0].shape.dims = {-2}; }, "negative"},
      {[](Graph& g) { g[1].attributes[0] = {0}; }, "(0) is declared twice"},
      {[](Graph& g) { g[1].attributes[0] = {2}; }, "there is no parameter(1)"},
  };
  for (const Damage& damage : kDamages) {
    Graph graph = valid;
    damage.apply(graph);
    EXPECT_THAT(Verify(graph).ToString(), HasSubstr(damage.error));
  }
}

}  // namespace
}  // namespace misfold
