#include "reduce/reducer.h"

#include "embed/pass.h"
#include "findings/store.h"
#include "reduce/moves.h"
#include "targets/options.h"
#include "testing/testing.h"

namespace misfold {
namespace {

// A crop into a window, a reversed subtraction, and many ops around them.
std::string BuriedDefects() {
  std::string lines =
      "v0 = s32[3,5] parameter(0) w = s32[3,5] parameter(1) z = s32[] "
      "constant(0)\n";
  for (int i = 1; i <= 60; ++i) {
    if (i == 20)
      absl::StrAppend(&lines,
                      "crop = s32[3,3] pad(v19, z), padding=0_0x-2_0\n");
    absl::StrAppend(
        &lines, "v", i, " = s32[3,5] ",
        i == 20 ? "reduce-window(crop, z), window={size=1x2 pad=0_0x2_1}, "
                  "to_apply=add"
        : i == 40
            ? "scalar-op(v39), kind=subtract, scalar=9, reverse=true"
            : absl::StrCat(i % 2 == 0 ? "xor" : "add", "(v", i - 1, ", w)"),
        "\n");
  }
  return Module(lines);
}

std::vector<StoredFinding> ReduceBuried(const std::string& faults) {
  const Scratch scratch;
  EXPECT_EQ(Misfold({"reduce", scratch.Write("big.hlo", BuriedDefects()),
                     "--set", "faults=" + faults, "--out", scratch / "out"})
                .status,
            1);
  return ReadFindings(scratch / "out").value();
}

TEST(Reducer, EndsAtTwoOpsAndSaysWhatTheyNeed) {
  const std::vector<StoredFinding> found = ReduceBuried("crop-window");
  ASSERT_EQ(found.size(), 1);
  const Finding& finding = found[0].finding;
  EXPECT_EQ(OperationCount(finding.graph), 2);
  EXPECT_LE(Shape::Tuple(InputShapes(finding.graph)).element_count(), 2);
  EXPECT_EQ(finding.verdict.place.pass, "fold-pads");
  EXPECT_THAT(finding.conditions.needs,
              testing::Contains(
                  testing::ContainsRegex("pad: negative (low|high) padding")));
  EXPECT_THAT(finding.influence, testing::Contains(HasSubstr("now reads x")));
}

TEST(Reducer, LongAxesThatMustDifferByOneShrinkInFewSteps) {
  Graph best = Parse(
      "x = f32[4098] parameter(0) w = f32[4097] parameter(1) "
      "y = (f32[4098], f32[4097]) tuple(x, w)");
  const auto length = [](const Graph& graph, int input) {
    return InputShapes(graph)[input].dims[0];
  };
  const auto take = [&](Graph candidate) {
    if (length(candidate, 0) != length(candidate, 1) + 1 ||
        length(candidate, 0) >= length(best, 0))
      return false;
    best = std::move(candidate);
    return true;
  };
  ASSERT_TRUE(ShrinkDimensions(Graph(best), take));
  EXPECT_EQ(length(best, 0), 2);
}

// Its pass "first" breaks a negation that stands beside an `abs`. Any other
// negation it only prepares for "second" to break.
class TwoPasses final : public Target {
 public:
  const TargetInfo& info() const override { return info_; }

  absl::StatusOr<std::vector<Answer>> Run(
      absl::Span<const Request> requests) override {
    const Request& request = requests[0];
    traces += request.trace ? 1 : 0;
    const std::vector<std::string> off = ListedIn(request.options, "off");
    Graph graph = *request.graph;
    const auto find = [&](absl::string_view name) {
      return absl::c_find_if(
          graph.nodes, [&](const Node& node) { return node.op->name == name; });
    };
    const bool breaks = !absl::c_linear_search(off, "first") &&
                        find("negate") != graph.nodes.end() &&
                        (find("abs") != graph.nodes.end() ||
                         !absl::c_linear_search(off, "second"));
    Stage stage = {.place = {"optimize"}};
    if (breaks) {
      find("negate")->op = Ops().Find("copy");
      stage.graph = graph;
    }
    return std::vector<Answer>{{.stages = {stage}}};
  }

  int traces = 0;

 private:
  TargetInfo info_ = {.options = {{.name = "off",
                                   .is_list = true,
                                   .members = {"first", "second"}}},
                      .blame_option = "off"};
};

TEST(Reducer, BlamesOnceIfThePassStays) {
  TwoPasses target;
  const Graph graph = Parse(
      "x = f32[8,9] parameter(0) a = f32[8,9] add(x, x) b = f32[9,8] "
      "transpose(a), dimensions={1,0} y = f32[9,8] negate(b)");
  const CheckedCase checked = CheckCase(target, graph, {}).value();
  int steps = 0;
  target.traces = 0;
  const CheckedCase reduced = Reduce(target, checked, Depth::kEssence,
                                     {.improved =
                                          [&](const CheckedCase&) {
                                            ++steps;
                                            return absl::OkStatus();
                                          }})
                                  .value();
  EXPECT_EQ(reduced.symptom().pass, "second");
  EXPECT_EQ(OperationCount(reduced.graph), 1);
  EXPECT_GT(steps, 4);
  EXPECT_EQ(target.traces, 1);
}

TEST(Reducer, GoesBackIfItHasSlippedToALaterPass) {
  TwoPasses target;
  const Graph graph = Parse(
      "x = s32[3] parameter(0) a = s32[3] add(x, x) b = s32[3] abs(a) y = "
      "s32[3] negate(b)");
  std::vector<std::string> others;
  const CheckedCase reduced =
      Reduce(target, CheckCase(target, graph, {}).value(), Depth::kFull,
             {.met_other =
                  [&](const CheckedCase& other) {
                    others.push_back(other.symptom().pass);
                  }})
          .value();
  EXPECT_EQ(CheckCase(target, reduced.graph, {}).value().symptom().pass,
            "first");
  EXPECT_EQ(OperationCount(reduced.graph), 2);
  EXPECT_THAT(others, testing::ElementsAre("second"));
}

TEST(Reducer, TellsAnOutputFromTheInputThatItReturns) {
  const std::unique_ptr<Target> target = MakePassTarget([](const Graph&) {
    return Parse("x = s32[] parameter(0) y = s32[] constant(77)");
  });
  const CheckedCase checked =
      CheckCase(*target, Parse("x = s32[] parameter(0)"), {}).value();
  EXPECT_THAT(DescribeFinding(*target, checked, {}).value().influence,
              testing::ElementsAre("output no longer reads x"));
}

std::vector<std::string> FaultsOf(const std::vector<StoredFinding>& found) {
  std::vector<std::string> faults;
  faults.reserve(found.size());
  for (const StoredFinding& stored : found)
    faults.push_back(stored.finding.options.at("faults"));
  return faults;
}

TEST(Reducer, ASecondDefectBecomesItsOwnFinding) {
  EXPECT_THAT(FaultsOf(ReduceBuried("crop-window,direction-lower")),
              testing::UnorderedElementsAre("crop-window", "direction-lower"));
}

std::string IdOnSample(const std::string& fault, const std::string& lines) {
  const Scratch scratch;
  Misfold({"reduce", scratch.Write("a.hlo", Module(lines)), "--set",
           "faults=" + fault, "--out", scratch / "out"});
  return ReadFindings(scratch / "out").value().at(0).finding.id;
}

TEST(Reducer, StartsFromTheOpThatTheFaultyPassSees) {
  EXPECT_EQ(IdOnSample("reciprocal-zero",
                       "x = s8[9] parameter(0) c = s8[] constant(2) y = s8[9] "
                       "binary-op(x, c), kind=divide, quantized=true"),
            IdOnSample("reciprocal-zero",
                       "x = s8[9] parameter(0) y = s8[9] scalar-op(x), "
                       "kind=add, scalar=0.5, quantized=true"));
}

TEST(Reducer, DropsAScaleThatAConstantCanStandInFor) {
  EXPECT_EQ(IdOnSample("two-constants",
                       "c = s8[] constant(1) y = s8[] binary-op(c, c), "
                       "kind=add, quantized=true, lhs_scale=2"),
            "add_05df82ab");
}

// The report of a pass that divides by a constant where it should add it.
std::string StoredReportOfDividingBy(int constant) {
  const Scratch scratch;
  const std::string graph = scratch.Write(
      "a.hlo", Module(absl::StrCat("x = s32[] parameter(0) c = s32[] constant(",
                                   constant, ") y = s32[] add(x, c)")));
  const std::string slip = scratch.Write("slip.sh", R"(
      if grep -q constant "$1"; then sed '/s32/s/] add(/] divide(/' "$1"
      else cat "$1"; fi > "$2")");
  const CommandResult reduced =
      Misfold({"reduce", graph, "--target=cmd", "--set",
               "run=sh " + slip + " {in} {out}", "--out", scratch / "out"});
  EXPECT_EQ(reduced.status, 1) << reduced.err;
  return Misfold({"triage", ReadFindings(scratch / "out").value().at(0).path})
      .out;
}

TEST(Reducer, KeepsAWrongNumberRatherThanAnUnspecifiedOne) {
  EXPECT_THAT(StoredReportOfDividingBy(700), Not(HasSubstr("constant(0)")));
}

TEST(Reducer, AStoredFindingStillSaysThatAnElementIsUnspecified) {
  EXPECT_THAT(StoredReportOfDividingBy(0),
              HasSubstr("got a value that the specification leaves open"));
}

TEST(Reducer, MakesEqualOpsPlainerTogether) {
  const Graph graph =
      Parse("x = f32[] parameter(0) t = f32[] tanh(x) y = f32[] tanh(t)");
  EXPECT_TRUE(UsePlainerOps(graph, [](const Graph& offered) {
    return absl::c_count_if(offered.nodes, [](const Node& node) {
             return node.op->name == "negate";
           }) == 2;
  }));
}

TEST(Reducer, ADefectThatOnlySetsTheSceneIsLeftOut) {
  const Scratch scratch;
  const std::string graph = scratch.Write(
      "a.hlo",
      Module("x = s32[] parameter(0) c = s32[] constant(16) d = s32[] copy(c) "
             "y = s32[] binary-op(x, d), kind=subtract, activation=relu"));
  Misfold({"reduce", graph, "--inputs", scratch.Write("in.json", "[1]"),
           "--set",
           "faults=input-as-constant,zero-minus-x,zero-despite-activation",
           "--out", scratch / "out"});
  EXPECT_THAT(
      FaultsOf(ReadFindings(scratch / "out").value()),
      testing::UnorderedElementsAre("input-as-constant", "zero-minus-x"));
}

}  // namespace
}  // namespace misfold
