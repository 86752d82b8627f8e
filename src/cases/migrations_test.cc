#include "cases/migrations.h"

#include "check/symptom.h"
#include "findings/store.h"
#include "testing/testing.h"

namespace misfold {
namespace {

Cause MigratedCause(Kind kind, const std::string& message) {
  Verdict verdict = {.kind = kind, .message = message};
  MigrateVerdict("worker", verdict);
  return verdict.cause;
}

Symptom MigratedSymptom(const std::string& target, const std::string& pass,
                        Kind kind = Kind::kWrongValue,
                        const std::string& message = "") {
  Verdict verdict = {
      .kind = kind, .place = {"optimize", pass}, .message = message};
  MigrateVerdict(target, verdict);
  return Symptom::Of(verdict);
}

TEST(Migrations, TellTheCauseFromAnOldMessage) {
  EXPECT_EQ(MigratedCause(Kind::kHang, "no answer in 10s"), Cause::kOutOfTime);
  EXPECT_EQ(MigratedCause(Kind::kHang, "it used more than 4096 MB"),
            Cause::kOutOfMemory);
  EXPECT_EQ(MigratedCause(Kind::kCrash, "died of a fatal error: signal 11"),
            Cause::kCrashAnywhere);
  EXPECT_EQ(MigratedCause(Kind::kInvalidOutput,
                          "input x must now have size 2 on axis 0"),
            Cause::kPinnedSize);
}

TEST(Migrations, LeaveAnOptimizersOwnWordsAlone) {
  for (const auto& [kind, message] :
       {std::pair(Kind::kHang, "one run of the pass does not end"),
        {Kind::kCrash, "no answer in the table"},
        {Kind::kCrash, "the buffer must now have size 2"},
        {Kind::kInvalidOutput, "died in repl of IndexError"}})
    EXPECT_EQ(MigratedCause(kind, message), Cause::kInMessage) << message;
}

TEST(Migrations, HashACauseAsItsOldMessageWasHashed) {
  EXPECT_EQ(IdTextOf(Cause::kInMessage), "");
  EXPECT_EQ(IdTextOf(Cause::kOutOfTime), Gist("no answer in 1m30s"));
  EXPECT_EQ(IdTextOf(Cause::kOutOfMemory), Gist("it used more than 4096 MB"));
}

TEST(Migrations, GiveAFusionOfTwoLevelsOneName) {
  const Symptom fusion = MigratedSymptom("onnxruntime@1.26.0", "GeluFusionL2");
  EXPECT_EQ(fusion.pass, "GeluFusion");
  EXPECT_TRUE(fusion.pass_spans_stages);
  for (const auto& [target, pass] : {std::pair("onnxruntime", "GeluFusion"),
                                     {"onnxruntime", "CastFloat16"},
                                     {"onnxruntime", "FoldL"},
                                     {"onnxslim", "GeluFusionL2"}}) {
    EXPECT_EQ(MigratedSymptom(target, pass).pass, pass);
    EXPECT_FALSE(MigratedSymptom(target, pass).pass_spans_stages) << pass;
  }
}

TEST(Migrations, GiveTheSpellingsOfAPatternOneName) {
  EXPECT_EQ(
      MigratedSymptom("torch@2.14.1", "pass_pattern_0/sfdp_pattern_23").pass,
      "pass_pattern_0/sfdp_pattern_");
  for (const char* pass : {"pass_pattern_0", "pass_pattern_2/addmm"})
    EXPECT_EQ(MigratedSymptom("torch@2.14.1", pass).pass, pass);
}

TEST(Migrations, GiveBothNamesOfAnOnnxScriptRuleOneSymptom) {
  for (const char* pass : {"fuse_pad_into_conv_rule", "FuseConvPad"})
    EXPECT_EQ(MigratedSymptom("onnxscript@0.7.2", pass).pass, "FuseConvPad");
  EXPECT_EQ(MigratedSymptom("onnxscript", "constant_folding").pass,
            "constant_folding");
  EXPECT_EQ(MigratedSymptom("onnxsim", "add_0_rule").pass, "add_0_rule");
}

TEST(Migrations, KeepTheRulesOwnNameForAPinnedSize) {
  EXPECT_EQ(MigratedSymptom("onnxscript", "add_0_rule", Kind::kInvalidOutput,
                            "input x must now have size 2 on axis 0")
                .pass,
            "add_0_rule");
}

TEST(Migrations, KeepAGuessedPassOutOfTheSymptom) {
  EXPECT_EQ(MigratedSymptom("iree", "cse", Kind::kCrash,
                            "died of a fatal error: signal 11\n"
                            "The last pass to start: cse")
                .pass,
            "");
}

TEST(Migrations, RenameTheDisabledRulesOfOnnxScript) {
  const auto migrated = [](const char* target, const char* disable) {
    Options options = {{"disable", disable}};
    MigrateOptions(target, options);
    return options.at("disable");
  };
  EXPECT_EQ(
      migrated("onnxscript@0.7.2", "CastCast,constant_folding,add_0_rule"),
      "cast_cast_rule,constant_folding,add_0_rule");
  EXPECT_EQ(migrated("onnxscript", "_identity_to_itself"),
            "collapse_slice_rule,collapse_slice2_rule");
  EXPECT_EQ(migrated("onnxsim", "CastCast"), "CastCast");
  Options none;
  MigrateOptions("onnxscript", none);
  EXPECT_EQ(none, Options());
}

TEST(Migrations, TakeTheRepairOutOfTheTraits) {
  for (const auto& [text, key] : std::map<std::string, ChangeKey>{
           {"Sub: operand order",
            {"Sub", "operand order", ChangeKind::kOperand}},
           {"Mul: shape of an operand",
            {"Mul", "shape of an operand", ChangeKind::kOperand}},
           {"aten.view: value of operand 0",
            {"aten.view", "value of operand 0", ChangeKind::kOperand}},
           {"Add: wiring", {"Add", "wiring", ChangeKind::kOperand}},
           {"Add: users", {"Add", "users", ChangeKind::kUsers}},
           {"ReduceMean: keepdims", {"ReduceMean", "keepdims"}},
           {"named size", {"named size"}}}) {
    std::vector<std::string> traits = {"axes", "repaired by " + text,
                                       "strides"};
    EXPECT_EQ(TakeRepair(traits), key) << text;
    EXPECT_THAT(traits, testing::ElementsAre("axes", "strides"));
    EXPECT_EQ(TakeRepair(traits), std::nullopt);
  }
}

TEST(Migrations, ApplyToAFileWithoutACause) {
  const Scratch scratch;
  const std::string graph = scratch.Write("a.hlo", Module(kCropIntoWindow));
  const auto read_with = [&](const std::string& more) {
    scratch.Write("a.json", R"({"target": "onnxscript@0.7.2", "kind": "hang",
        "options": {"disable": "CastCast"}, "pass": "add_0_rule",
        "message": "no answer in 10s")" +
                                more + "}");
    return ReadFinding(graph).value();
  };
  const Finding old = read_with("");
  EXPECT_EQ(old.options.at("disable"), "cast_cast_rule");
  EXPECT_EQ(old.symptom().cause, Cause::kOutOfTime);
  EXPECT_EQ(old.symptom().pass, "identity");
  const Finding current = read_with(
      absl::StrCat(R"(, "cause": ")", CauseName(Cause::kInMessage), "\""));
  EXPECT_EQ(current.symptom().cause, Cause::kInMessage);
  EXPECT_EQ(current.symptom().pass, "add_0_rule");
}

}  // namespace
}  // namespace misfold
