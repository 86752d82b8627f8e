#include "api/session.h"

#include "dialects/list.h"
#include "embed/pass.h"
#include "report/check_report.h"
#include "testing/testing.h"

namespace misfold {
namespace {

GraphSource OnnxSource(const std::string& graph) {
  return {.bytes = "<ir_version: 8, opset_import: [\"\" : 17]>\ng " + graph};
}

CheckResult DiffOf(const std::string& before, const std::string& after,
                   DimensionSizes dims = {}) {
  return Session()
      .Diff({.before = {.graph = OnnxSource(before), .dims = std::move(dims)},
             .after = OnnxSource(after),
             .layers = true})
      .value();
}

std::vector<std::string> SizesWith(Kind kind, const CheckResult& result) {
  std::vector<std::string> texts;
  for (const SizeVerdict& size : result.sizes) {
    if (size.kind == kind) texts.push_back(DimsText(size.dims));
  }
  return texts;
}

absl::StatusOr<Graph> AddInsteadOfSub(Graph graph) {
  for (Node& node : graph.nodes) {
    if (node.op->name == "Sub") node.op = Ops().Find("Add");
  }
  return graph;
}

constexpr const char* kSubModel =
    "(float[N] x, float[N] z) => (float[N] y) { n = Neg(x) y = Sub(n, z) }";

TEST(Session, EvaluatesAGraphAndArraysInMemory) {
  const auto pair = [](double a, double b) {
    return Tensor::Of(Shape(DType::kF32, {2}), {a, b});
  };
  const EvalResult result =
      Session()
          .Eval({.graph = OnnxSource(kSubModel),
                 .arrays = {{"z", pair(10, 20)}, {"x", pair(1, 2)}}})
          .value();
  EXPECT_FALSE(result.inputs_are_made_up);
  EXPECT_EQ(result.outputs[0].At(1).real(), -22);
}

TEST(Session, ReducesWithATargetInThisProcess) {
  const Scratch scratch;
  const auto make = [](const Dialect& dialect) {
    return MakePassTarget(AddInsteadOfSub, dialect);
  };
  const ReduceResult result =
      Session()
          .Reduce({.subject = {.graph = OnnxSource(kSubModel)},
                   .target = {.make = make},
                   .out = scratch / "out"})
          .value();
  EXPECT_EQ(result.end, ReduceResult::End::kReduced);
  ASSERT_EQ(result.findings.size(), 1);
  EXPECT_EQ(OperationCount(ReadFinding(result.findings[0].path)->graph), 1);
}

TEST(LinkedPass, TakesOnnxAsTextAndAsAFile) {
  const Scratch scratch;
  const std::string text = *OnnxSource(kSubModel).bytes;
  const Path file = scratch.Write("a.onnxtxt", text);
  EXPECT_THAT(CheckPass(AddInsteadOfSub, text).value_or(""),
              HasSubstr("wrong-value"));
  EXPECT_THAT(CheckPassOnFile(AddInsteadOfSub, file).value_or(""),
              HasSubstr("wrong-value"));
  EXPECT_EQ(CheckPassOnFile([](Graph graph) { return graph; }, file),
            std::nullopt);
}

TEST(LinkedPass, IsFuzzedWithOnnx) {
  EXPECT_THAT(
      FuzzPass(AddInsteadOfSub,
               {.generator = {.ops = {"Sub"}, .dialect = FindDialect("onnx")}})
          .value_or(""),
      HasSubstr("Sub("));
}

TEST(OpenSizes, APinnedSizeIsAFindingAtEveryOtherSize) {
  const std::string rest =
      " x) => (float[3] y) <float[3] k = {1,2,3}> { y = Add(x, k) }";
  const CheckResult result = DiffOf("(float[N]" + rest, "(float[3]" + rest);
  EXPECT_EQ(DimsText(result.finding.dims), "N=1");
  EXPECT_THAT(SizesWith(Kind::kInvalidOutput, result),
              testing::ElementsAre("N=1"));
  EXPECT_THAT(SizesWith(Kind::kNone, result), testing::ElementsAre("N=3"));
  EXPECT_EQ(DiffOf("(float[N]" + rest, "(float[3]" + rest, {{"N", 3}})
                .finding.verdict.kind,
            Kind::kNone);
}

TEST(OpenSizes, ASizeThatIsPinnedInsideIsAFindingToo) {
  const auto reshape = [](const std::string& size) {
    return "(float[N] x) => (float[N,1] y) <int64[2] s = {" + size +
           ",1}> { y = Reshape(x, s) }";
  };
  EXPECT_EQ(DiffOf(reshape("-1"), reshape("3")).finding.verdict.kind,
            Kind::kInvalidOutput);
}

TEST(OpenSizes, EqualSizesAreTried) {
  const std::string head = "(float[N] x, float[M] z) => (float[N] y) ";
  const CheckResult result =
      DiffOf(head +
                 "{ s = Shape(x) t = Shape(z) e = Equal(s, t) n = Neg(x) "
                 "y = Where(e, n, x) }",
             head + "{ y = Identity(x) }");
  EXPECT_EQ(result.finding.verdict.kind, Kind::kWrongValue);
  for (const auto& [dims, kind, skipped] : result.sizes)
    EXPECT_EQ(kind != Kind::kNone, dims.at("N") == dims.at("M"));
}

TEST(OpenSizes, AnUnnamedSizeGoesBeyondTheModelsConstants) {
  const std::string head = "(float[?] x) => (float[?] y) ";
  const CheckResult result = DiffOf(
      head + "<int64[1] a = {0}, int64[1] b = {40}> { y = Slice(x, a, b) }",
      head + "{ y = Identity(x) }");
  EXPECT_THAT(SizesWith(Kind::kWrongShape, result),
              testing::ElementsAre("x:0=41"));
}

TEST(OpenSizes, ZeroIsTriedUnlessTheOutputIsEmpty) {
  const std::string sum = "(float[N] x) => (float[1] y) { y = ReduceSum(x) }";
  EXPECT_THAT(SizesWith(Kind::kNone, DiffOf(sum, sum)),
              testing::Contains("N=0"));
  EXPECT_THAT(SizesWith(Kind::kNone, DiffOf(kSubModel, kSubModel)),
              Not(testing::Contains("N=0")));
}

TEST(OpenSizes, DeclaredShapesAreObeyed) {
  const std::string add =
      "(float[N] x, float[M] z) => (float[N] y) { y = Add(x, z) }";
  const CheckResult result = DiffOf(add, add);
  EXPECT_THAT(SizesWith(Kind::kNone, result), testing::Contains("M=1, N=3"));
  for (const SizeVerdict& size : result.sizes)
    EXPECT_GE(size.dims.at("N"), size.dims.at("M"));
}

TEST(OpenSizes, SizesThatTheModelNeedsAreFound) {
  const std::string model =
      "(float[B,C,H,W] x) => (float[B,1] y) <int64[4] k = {1,11,1,1}, "
      "int64[2] m = {784,1}> { w = ConstantOfShape(k) c = Conv(x, w) "
      "f = Flatten(c) v = ConstantOfShape(m) y = MatMul(f, v) }";
  const DimensionSizes dims = DiffOf(model, model).finding.dims;
  EXPECT_EQ(dims.at("C"), 11);
  EXPECT_EQ(dims.at("H") * dims.at("W"), 784);
}

TEST(OpenSizes, AnInputThatDecidesAShapeGetsAValueThatFits) {
  const std::string model =
      "(float[6] x, int64[2] s) => (float[2,3] y) { y = Reshape(x, s) }";
  const Verdict verdict = DiffOf(model, model).finding.verdict;
  EXPECT_EQ(verdict.skipped.text(), "");
  EXPECT_EQ(verdict.inputs[1].At(1).bits, 3);
}

TEST(OpenSizes, StoredDimsGiveTheInnerSizesOfAnEmptyInput) {
  const Scratch scratch;
  scratch.Write("a.json", R"({"inputs": [[]], "dims": {"N": 0, "M": 5}})");
  const Finding finding =
      ReadFinding(scratch.Write("a.onnxtxt",
                                *OnnxSource("(float[N,M] x) => (float[1,1] y) "
                                            "{ y = ReduceSum(x) }")
                                     .bytes))
          .value();
  EXPECT_EQ(DimsText(finding.dims), "M=5, N=0");
}

TEST(Errors, AreGivenForEachOutputAndLayer) {
  const std::string head = "(float[4] x) => (float[4] y) ";
  const CheckResult result = DiffOf(
      head +
          "<float k = {2}> { a = Neg(x) b = Abs(a) c = Mul(b, k) "
          "y = Sqrt(c) }",
      head + "<float k = {2.42}> { p = Abs(x) q = Mul(p, k) y = Sqrt(q) }");
  ASSERT_EQ(result.errors.size(), 1);
  EXPECT_NEAR(result.errors[0].relative, 0.1, 1e-6);
  ASSERT_EQ(result.layers.size(), 4);
  EXPECT_EQ(result.layers[0].partner, "");
  EXPECT_EQ(result.layers[1].partner, "p");
  EXPECT_EQ(result.layers[1].error.absolute, 0);
  EXPECT_EQ(result.layers[2].partner, "q");
  EXPECT_NEAR(result.layers[2].error.relative, 0.21, 1e-6);
  EXPECT_THAT(CheckText(result), HasSubstr("absolute, 0.1 relative"));
  EXPECT_THAT(CheckResultValue(result).Line(), HasSubstr("max_rel"));
}

TEST(Session, TakesAFindingFromACampaignToABaseline) {
  const Scratch scratch;
  const TargetChoice faulty = {"sample", {{"faults", "direction-kernel"}}};
  Session session;
  const CampaignResult campaign =
      session.Fuzz({faulty, {.runs = 500, .seed = 1, .out = scratch / "out"}})
          .value();
  ASSERT_EQ(campaign.findings.size(), 1);
  const std::string& id = campaign.findings[0].id;
  EXPECT_EQ(session.Merge({scratch / "out"}, scratch / "all")
                .value()
                .findings.at(0)
                .id,
            id);
  EXPECT_THAT(ReadFile(scratch / "all/junit.xml").value(), HasSubstr(id));
  ASSERT_EQ(session.Accept({{scratch / "all"}, scratch / "baseline", "later"}),
            absl::OkStatus());

  const StoredFinding stored =
      session.Triage(scratch / "baseline").value().findings.at(0);
  EXPECT_EQ(stored.finding.id, id);
  EXPECT_EQ(stored.finding.note, "later");
  EXPECT_THAT(Session::Export({stored.path, "hlo"}).value().text,
              HasSubstr("subtract("));

  const auto replay = [&](Options settings) {
    return session
        .Replay({.folder = stored.path,
                 .settings = std::move(settings),
                 .explain = true})
        .value()
        .replays.at(0)
        .at(0);
  };
  const TargetReplay failing = replay({});
  EXPECT_EQ(failing.standing, Standing::kStillFails);
  EXPECT_TRUE(failing.conditions.required_setup.has_value());
  EXPECT_EQ(replay({{"faults", ""}}).standing, Standing::kFixed);
}

TEST(Session, ListsAndDescribesTargets) {
  EXPECT_THAT(Session::Targets(),
              testing::Contains(
                  testing::Field(&InstallableTarget::name, "onnxruntime")));
  EXPECT_EQ(Session().Setup({"sample"}).value(), "sample");
  EXPECT_THAT(Session::Describe({"sample"}).value().options,
              testing::Contains(testing::Field(&OptionInfo::name, "faults")));
  EXPECT_TRUE(absl::IsUnavailable(Session::Describe({"xla@0.1"}).status()));
}

}  // namespace
}  // namespace misfold
