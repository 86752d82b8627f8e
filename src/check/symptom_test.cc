#include "check/symptom.h"

#include "testing/testing.h"

namespace misfold {
namespace {

TEST(Symptom, TheCauseOfAWrappedErrorIsNoPartOfItsSymptom) {
  const auto symptom = [](const std::string& message) {
    return Symptom::Of({.kind = Kind::kInvalidOutput, .message = message});
  };
  EXPECT_EQ(symptom("PassError in call: failed\nCaused by a check at a.cc:12"),
            symptom("PassError in call: failed"));
}

TEST(Symptom, AGistKeepsSourceLinesAndDropsWhatIsAboutOneGraph) {
  EXPECT_EQ(Gist("xla/shape.cc:12 bad size 7 in s32[2] %x"),
            "shape.cc:12 bad size in");
}

TEST(Symptom, OfAKnownCauseDoesNotDependOnItsMessage) {
  const auto symptom = [](const std::string& message, Cause cause) {
    return Symptom::Of(
        {.kind = Kind::kHang, .message = message, .cause = cause});
  };
  EXPECT_EQ(symptom("no answer", Cause::kOutOfTime),
            symptom("too slow", Cause::kOutOfTime));
  EXPECT_NE(symptom("", Cause::kOutOfTime), symptom("", Cause::kOutOfMemory));
}

}  // namespace
}  // namespace misfold
