#include "findings/identity.h"

#include "testing/testing.h"

namespace misfold {
namespace {

std::string FusionId(const std::string& stage, const std::string& pass,
                     const ChangeKey& repair,
                     const Pattern& ops = {{.op = "Sub"}, {.op = "Div"}}) {
  return DefectId({Kind::kWrongValue, stage, pass}, WithRepair(ops, repair),
                  {});
}

TEST(DefectIds, OfAFusionAreTheSameInEverySpellingAndStage) {
  const ChangeKey order = {"Sub", "operand order", ChangeKind::kOperand};
  const std::string id = FusionId("basic", "Norm", order);
  EXPECT_EQ(FusionId("extended", "Norm", order), id);
  EXPECT_EQ(FusionId("basic", "Norm", {"Sub", "wiring", ChangeKind::kOperand},
                     {{.op = "Sub"}, {.op = "Sqrt"}, {.op = "Mul"}}),
            id);
}

TEST(DefectIds, UseTheCanonicalPass) {
  const auto id_of = [](const Place& place) {
    return DefectId(Symptom::Of({.kind = Kind::kWrongValue, .place = place}),
                    {{.op = "Sub"}}, {});
  };
  const CanonicalPass anywhere = {"Norm", /*spans_stages=*/true};
  EXPECT_EQ(id_of({"basic", "NormL1", 0, anywhere}),
            id_of({"extended", "NormL2", 0, anywhere}));
  EXPECT_EQ(id_of({"basic", "Norm7", 0, CanonicalPass{"Norm"}}),
            id_of({"basic", "Norm"}));
  EXPECT_NE(id_of({"basic", "Norm"}), id_of({"extended", "Norm"}));
}

TEST(DefectIds, OfAMissingCheckAreTheSameWhateverGoesWrong) {
  const Pattern pattern =
      WithRepair({{.op = "Mean"}}, ChangeKey{"Mean", "keepdims"});
  const auto id_of = [&](Kind kind) {
    return DefectId({kind, "basic", "Norm"}, pattern, {});
  };
  EXPECT_EQ(id_of(Kind::kWrongShape), id_of(Kind::kWrongValue));
  EXPECT_EQ(id_of(Kind::kInvalidOutput), id_of(Kind::kWrongValue));
  EXPECT_EQ(FusionId("basic", "Norm", {"Sub", "users", ChangeKind::kUsers}),
            FusionId("basic", "Norm", {"Div", "users", ChangeKind::kUsers}));
}

TEST(DefectIds, OfACrashOnALoopUseNoPass) {
  const auto id_of = [](const std::string& pass, const std::string& op) {
    return DefectId({Kind::kCrash, "optimize", pass, "abort"}, {{.op = op}},
                    {});
  };
  EXPECT_EQ(id_of("hoist", "while"), id_of("unroll", "while"));
  EXPECT_NE(id_of("hoist", "dot"), id_of("unroll", "dot"));
}

TEST(DefectIds, KeepTheDefectsOfAFusionApart) {
  const ChangeKey order = {"Sub", "operand order", ChangeKind::kOperand};
  const std::string id = FusionId("basic", "Norm1", order);
  EXPECT_NE(FusionId("basic", "Norm1", {"Div", order.part, order.kind}), id);
  EXPECT_NE(FusionId("basic", "Norm2", order), id);
  EXPECT_NE(FusionId("basic", "Norm1", {"Sub", "keepdims"}), id);
}

TEST(DefectIds, OfAPinnedSizeUseNoOp) {
  const auto id_of = [](const std::string& message, const std::string& op) {
    const Verdict verdict = {.kind = Kind::kInvalidOutput,
                             .message = message,
                             .cause = Cause::kPinnedSize};
    return DefectId(Symptom::Of(verdict), {{.op = op}}, {});
  };
  EXPECT_EQ(id_of("x is pinned", "Add"), id_of("mask has a size", "Where"));
}

}  // namespace
}  // namespace misfold
