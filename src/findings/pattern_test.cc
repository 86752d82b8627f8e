#include "findings/pattern.h"

#include "ir/pinned_size.h"
#include "testing/testing.h"

namespace misfold {
namespace {

std::string FusionId(const std::string& stage, const std::string& pass,
                     const std::string& repair,
                     const Pattern& ops = {{.op = "Sub"}, {.op = "Div"}}) {
  return DefectId({Kind::kWrongValue, stage, pass}, WithRepair(ops, repair),
                  {});
}

TEST(DefectIds, OfAFusionAreTheSameInEverySpellingAndAtEveryLevel) {
  const std::string id = FusionId("basic", "NormL1", "Sub: operand order");
  EXPECT_EQ(FusionId("extended", "NormL2", "Sub: operand order"), id);
  EXPECT_EQ(FusionId("extended", "Norm", "Sub: operand order"), id);
  EXPECT_EQ(FusionId("basic", "NormL1", "Sub: wiring",
                     {{.op = "Sub"}, {.op = "Sqrt"}, {.op = "Mul"}}),
            id);
}

TEST(DefectIds, OfAMissingCheckAreTheSameWhateverGoesWrong) {
  const Pattern pattern = WithRepair({{.op = "Mean"}}, "Mean: keepdims");
  const auto id_of = [&](Kind kind) {
    return DefectId({kind, "basic", "Norm"}, pattern, {});
  };
  EXPECT_EQ(id_of(Kind::kWrongShape), id_of(Kind::kWrongValue));
  EXPECT_EQ(id_of(Kind::kInvalidOutput), id_of(Kind::kWrongValue));
  EXPECT_EQ(FusionId("basic", "Norm", "Sub: users"),
            FusionId("basic", "Norm", "Div: users"));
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
  const std::string id = FusionId("basic", "Norm1", "Sub: operand order");
  EXPECT_NE(FusionId("basic", "Norm1", "Div: operand order"), id);
  EXPECT_NE(FusionId("basic", "Norm2", "Sub: operand order"), id);
  EXPECT_NE(FusionId("basic", "Norm1", "Sub: keepdims"), id);
}

TEST(DefectIds, OfAPinnedSizeUseNoOp) {
  const auto id_of = [](const std::string& input, const std::string& op) {
    const Verdict verdict = {
        .kind = Kind::kInvalidOutput,
        .message = absl::StrCat("input ", input, " ", kPinnedSize, " 3")};
    return DefectId(Symptom::Of(verdict), {{.op = op}}, {});
  };
  EXPECT_EQ(id_of("x", "Add"), id_of("mask", "Where"));
}

}  // namespace
}  // namespace misfold
