#include "absl/strings/match.h"
#include "dialects/list.h"
#include "ir/edit.h"
#include "ir/verifier.h"
#include "reduce/cost.h"
#include "reduce/moves.h"
#include "testing/testing.h"

namespace misfold {
namespace {

// Takes each smaller graph whose text still has `needed`.
std::string WithBodiesShrunk(const std::string& text, const char* needed) {
  Graph best = ParseOwnText(text).value();
  const auto take = [&](Graph candidate) {
    EXPECT_EQ(Verify(candidate), absl::OkStatus());
    SortCanonically(candidate);
    if (CostOf(candidate) >= CostOf(best) ||
        !absl::StrContains(OwnText(candidate), needed))
      return false;
    best = std::move(candidate);
    return true;
  };
  while (ShrinkBodies(Graph(best), take)) {
  }
  return OwnText(best);
}

TEST(BodyMoves, DropOpsOfALoopAndThePartOfItsStateThatTheyUsed) {
  const std::string text = WithBodiesShrunk(R"(
    test { s = (f32[2], pred[], u8[]) parameter(0)
           ROOT c = pred[] get-tuple-element(s), index=1 }
    trip { s = (f32[2], pred[], u8[]) parameter(0)
           x = f32[2] get-tuple-element(s), index=0
           n = u8[] get-tuple-element(s), index=2
           a = f32[2] tanh(x) b = f32[2] negate(a) m = u8[] not(n)
           no = pred[] constant(false)
           ROOT t = (f32[2], pred[], u8[]) tuple(b, no, m) }
    ENTRY main { x = f32[2] parameter(0) c = pred[] parameter(1)
           n = u8[] parameter(2) s = (f32[2], pred[], u8[]) tuple(x, c, n)
           w = (f32[2], pred[], u8[]) while(s), condition=test, body=trip
           ROOT y = f32[2] get-tuple-element(w), index=0 })",
                                            "negate(");
  EXPECT_THAT(text, HasSubstr("(f32[2], pred[]) while("));
  EXPECT_THAT(text, Not(HasSubstr("tanh")));
}

TEST(BodyMoves, DropAResultOfABranchAndWhatOnlyThatCaptured) {
  const std::string text = WithBodiesShrunk(R"(HloModule m, opset=17
    both { a = f32[2] parameter(0) b = s32[] parameter(1)
           p = f32[2] Exp(a) q = s32[] Neg(b)
           ROOT t = (f32[2], s32[]) tuple(p, q) }
    ENTRY main { c = pred[] parameter(0) x = f32[2] parameter(1)
           n = s32[] parameter(2)
           r = (f32[2], s32[]) If(c, x, n), then_branch=both, else_branch=both
           ROOT y = f32[2] get-tuple-element(r), index=0 })",
                                            "Exp(");
  EXPECT_THAT(text, HasSubstr("f32[2] If("));
  EXPECT_THAT(text, Not(HasSubstr("s32")));
}

}  // namespace
}  // namespace misfold
