#include <set>

#include "dialects/command_habits.h"
#include "dialects/list.h"
#include "dialects/mlir/tosa/dialect.h"
#include "dialects/mlir/tosa/text.h"
#include "gen/mutator.h"
#include "inputs/inputs.h"
#include "interp/interpreter.h"
#include "testing/testing.h"

namespace misfold {
namespace {

absl::StatusOr<Graph> ReadTosaText(std::string text) {
  return ReadRewritten(TosaDialect(), {.name = "f", .bytes = std::move(text)},
                       {});
}

// The op on constants a, b and c, as far as they are given.
std::string TosaValue(const std::string& op,
                      const std::vector<std::string>& constants) {
  std::string lines;
  for (size_t i = 0; i < constants.size(); ++i) {
    const size_t space = constants[i].find(' ');
    absl::StrAppend(&lines, std::string(1, "abc"[i]), " = ",
                    constants[i].substr(0, space), " constant(",
                    constants[i].substr(space), ")\n");
  }
  return Eval(lines + "y = " + op);
}

TEST(Tosa, IntegerArithmeticWidensRoundsAndSaturates) {
  EXPECT_EQ(
      TosaValue("s32[2] tosa.mul(a, b)", {"s8[2] {100,-128}", "s8[1] {3}"}),
      "[300, -384]");
  EXPECT_EQ(TosaValue("s32[3] tosa.mul(a, b), shift=1",
                      {"s32[3] {1,-1,2147483647}", "s32[1] {3}"}),
            "[2, -1, ?]");
  EXPECT_EQ(TosaValue("s8[2] tosa.negate(a), input1_zp=1, output_zp=5",
                      {"s8[2] {-128,3}"}),
            "[127, 3]");
  EXPECT_EQ(TosaValue("s8[3] tosa.arithmetic_right_shift(a, b), round=1",
                      {"s8[3] {7,-7,1}", "s8[3] {1,1,8}"}),
            "[4, -3, ?]");
  EXPECT_EQ(TosaValue("s8[4] tosa.cast(a)", {"f32[4] {2.5,-3.5,300,-inf}"}),
            "[2, -4, 127, -128]");
}

TEST(Tosa, AnInfiniteBoundExcusesNoDifference) {
  EXPECT_EQ(
      Diff("x = f32[2] parameter(0) y = f32[2] tosa.clamp(x), min_val=-inf, "
           "max_val=-0.5, nan_mode=IGNORE",
           "x = f32[2] parameter(0) y = f32[2] tosa.identity(x)", "[[1, -2]]"),
      "wrong-value");
}

TEST(Tosa, PowIsUnspecifiedWhereItBreaksARequirement) {
  EXPECT_EQ(TosaValue("f32[6] tosa.pow(a, b)",
                      {"f32[6] {-2,0,0,inf,1,1}", "f32[6] {2,0,-1,1,inf,nan}"}),
            "[?, ?, ?, ?, ?, ?]");
  EXPECT_THAT(
      TosaValue("f32[2] tosa.pow(a, b)", {"f32[2] {0,1}", "f32[2] {2,-3}"}),
      ::testing::MatchesRegex(R"(\[0~?, 1~?\])"));
}

TEST(Tosa, RescaleFollowsItsRoundingModeAndSigns) {
  EXPECT_EQ(TosaValue("s8[3] tosa.rescale(a), multiplier={1073741824}, "
                      "shift={31}, output_zp=1",
                      {"s32[3] {3,-3,1000}"}),
            "[3, 0, 127]");
  EXPECT_EQ(TosaValue("s8[2] tosa.rescale(a), multiplier={16384}, shift={14}, "
                      "output_zp=1, scale32=0",
                      {"s32[2] {2147483646,2147483647}"}),
            "[127, ?]");
  // 5 / 4 is first rounded to 3 / 2.
  const std::string quarter = "(a), multiplier={1073741824}, shift={32}";
  EXPECT_EQ(TosaValue("s32[2] tosa.rescale" + quarter, {"s32[2] {5,-6}"}),
            "[1, -1]");
  EXPECT_EQ(TosaValue("s32[2] tosa.rescale.ext" + quarter +
                          ", rounding_mode=DOUBLE_ROUND",
                      {"s32[2] {5,-6}"}),
            "[2, -2]");
  EXPECT_EQ(TosaValue("s16[2] tosa.rescale(a), multiplier={4,8}, shift={2,2}, "
                      "scale32=0, per_channel=1, input_unsigned=1, "
                      "input_zp=-128",
                      {"s8[2] {-1,0}"}),
            "[127, -256]");
}

TEST(Tosa, AWideTableInterpolates) {
  std::string table = "0";
  for (int i = 1; i < 513; ++i) absl::StrAppend(&table, ",", 2 * i);
  EXPECT_EQ(TosaValue("s32[2] tosa.table.ext(a), table={" + table + "}",
                      {"s16[2] {-32768,-32639}"}),
            "[0, 258]");
}

TEST(Tosa, NanModeSaysWhetherANanWins) {
  const std::vector<std::string> x = {"f32[2,2] {{1,nan},{nan,nan}}"};
  EXPECT_EQ(
      TosaValue("f32[2,1] tosa.reduce_max(a), axis=1, nan_mode=IGNORE", x),
      "[[1], [nan]]");
  EXPECT_EQ(TosaValue("s32[2] tosa.argmax(a), axis=1", x), "[1, 0]");
  EXPECT_EQ(TosaValue("s32[2] tosa.argmax(a), axis=1, nan_mode=IGNORE", x),
            "[0, 0]");
}

TEST(Tosa, WindowsLeaveOutPaddingAndZeroPoints) {
  const std::string image = "s8[1,1,2,1] {{{{4},{9}}}}";
  EXPECT_EQ(TosaValue("s8[1,1,2,1] tosa.avg_pool2d(a), input_zp=1, "
                      "kernel={1,2}, stride={1,1}, pad={0,0,1,0}",
                      {image}),
            "[[[[3], [6]]]]");
  EXPECT_EQ(TosaValue("s32[1,1,4,1] tosa.transpose_conv2d(a, b, c), "
                      "input_zp=1, out_pad={0,0,-1,1}, stride={1,2}",
                      {image, "s8[1,1,2,1] {{{{1},{10}}}}", "s32[1] {100}"}),
            "[[[[130], [108], [180], [100]]]]");
  EXPECT_EQ(TosaValue("s32[1,1,3,1] tosa.resize(a), scale={1,1,2,1}, "
                      "offset={0,0}, border={0,0}, mode=BILINEAR",
                      {image}),
            "[[[[8], [13], [18]]]]");
}

TEST(Tosa, ReadsBeyondTheProfilesAndNamesWhatItCannot) {
  const auto read = [](const std::string& operation) {
    return ReadTosaText(absl::StrCat(
        "func.func @f(%x: tensor<1xi8>) -> tensor<1xi8> {\n%y = ", operation,
        " -> tensor<1xi8>\nreturn %y : tensor<1xi8>\n}"));
  };
  const Graph sum =
      read("\"tosa.add\"(%x, %x) : (tensor<1xi8>, tensor<1xi8>)").value();
  EXPECT_EQ(sum[sum.root].op->name, "tosa.add.ext");
  EXPECT_THAT(tosa::TextOf(sum).value(), HasSubstr("\"tosa.add\"("));
  EXPECT_EQ(
      read("\"tosa.custom\"(%x) : (tensor<1xi8>)").status(),
      absl::UnimplementedError("f:2:1: tosa.custom: the op is not supported"));
  EXPECT_EQ(read("\"tosa.reverse\"(%x) : (tensor<1xi8>)").status(),
            Invalid("f:2:1: tosa.reverse: it needs the attribute axis"));
}

TEST(Tosa, GeneratedGraphsEvaluateAndSurviveEachText) {
  GeneratorConfig config = {.types = TosaDialect().search.types};
  config.dialect = &TosaDialect();
  Generator generator(config);
  Random random(1);
  std::set<const Op*> seen;
  std::vector<std::string> texts;
  for (int i = 0; i < 600; ++i) {
    if (i % 20 == 0) generator.ShuffleWeights(random);
    Graph graph = generator.Generate(random);
    if (i % 2 == 1) graph = Mutate(generator, graph, random).value_or(graph);
    const std::string text = tosa::TextOf(graph).value();
    ASSERT_EQ(
        Evaluate(graph, MakeInputs(graph, InputStyle::kEdges, random)).status(),
        absl::OkStatus())
        << text;
    for (const absl::StatusOr<Graph>& again :
         {ReadTosaText(tosa::WithEnumsAsStrings(text)),
          ParseOwnText(OwnText(graph))}) {
      ASSERT_EQ(again.status(), absl::OkStatus()) << text;
      ASSERT_EQ(again->dialect, &TosaDialect());
      ASSERT_EQ(Fingerprint(*again), Fingerprint(graph)) << text;
    }
    for (const Node& node : graph.nodes) seen.insert(node.op);
    if (i < 20) texts.push_back(text);
  }
  for (const Op& op : Ops().ops())
    EXPECT_TRUE(op.dialect != "tosa" || op.weight < 6 || seen.contains(&op))
        << op.name;
  const CommandHabits& habits = *CommandHabitsOf(TosaDialect());
  EXPECT_EQ(habits.split(habits.join(texts).value(), texts.size()).value(),
            texts);
}

}  // namespace
}  // namespace misfold
