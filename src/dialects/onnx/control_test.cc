// Subgraphs, functions, sizes that depend on values, and random ops.

#include <string>

#include "absl/strings/str_cat.h"
#include "cases/case_file.h"
#include "dialects/list.h"
#include "dialects/onnx/writer.h"
#include "interp/interpreter.h"
#include "oracle/oracle.h"
#include "testing/testing.h"
#include "value/text.h"

namespace misfold {
namespace {

class OnnxReading : public ::testing::Test {
 protected:
  std::string ModelFile(const std::string& graph) {
    return scratch_.Write(
        absl::StrCat("m", ++files_, ".onnxtxt"),
        "<ir_version: 8, opset_import: [\"\" : 17, \"local\" : 1]>\nmain " +
            graph);
  }

  absl::StatusOr<CaseFile> Read(const std::string& graph,
                                const std::string& inputs = "") {
    return ReadCase(
        ModelFile(graph),
        {.inputs = inputs.empty() ? "" : scratch_.Write("in.json", inputs)});
  }

  static std::string OutputsText(const Graph& graph, const Tensors& inputs) {
    std::string text;
    const Tensors outputs = Evaluate(graph, inputs).value();
    for (const Tensor& output : outputs)
      absl::StrAppend(&text, text.empty() ? "" : " ", TensorText(output));
    return text;
  }

  // The outputs. The graph must give them again after each way of writing it,
  // and keep the op `kept`.
  std::string Outputs(const std::string& graph, const std::string& inputs,
                      const std::string& kept = "") {
    absl::StatusOr<CaseFile> read = Read(graph, inputs);
    if (!read.ok()) return std::string(read.status().message());
    const std::string outputs = OutputsText(read->graph, *read->inputs);
    read->graph.original = nullptr;
    for (const std::string& path :
         {scratch_.Write("again.onnx", WriteOnnx(read->graph).value()),
          scratch_.Write("again.onnxtxt", DialectText(read->graph)),
          scratch_.Write("again.hlo", OwnText(read->graph))}) {
      const absl::StatusOr<CaseFile> again = ReadCase(path);
      EXPECT_EQ(again.status(), absl::OkStatus());
      if (!again.ok()) continue;
      EXPECT_EQ(OutputsText(again->graph, *read->inputs), outputs) << path;
      EXPECT_THAT(OwnText(again->graph), HasSubstr(kept + "(")) << path;
    }
    return outputs;
  }

  int DiffStatus(const std::string& before, const std::string& after) {
    return Misfold({"diff", ModelFile(before), ModelFile(after)}).status;
  }

 private:
  Scratch scratch_;
  int files_ = 0;
};

TEST_F(OnnxReading, IfSeesOuterValuesThroughSeveralScopes) {
  const std::string model = R"((bool a, bool b, float[2] x) => (float[2] y)
    <float[2] w = {10, 20}> {
      y = If(a) <
        then_branch = t () => (float[2] p) {
          p = If(b) <then_branch = u () => (float[2] q) { q = Add(x, w) },
                     else_branch = v () => (float[2] r) { r = Neg(x) }> },
        else_branch = e () => (float[2] s) { s = Identity(w) }> })";
  EXPECT_EQ(Outputs(model, "[true, true, [1, 2]]", "If"), "[11, 22]");
  EXPECT_EQ(Outputs(model, "[true, false, [1, 2]]", "If"), "[-1, -2]");
  EXPECT_EQ(Outputs(model, "[false, true, [1, 2]]", "If"), "[10, 20]");
}

TEST_F(OnnxReading, BranchesOfOtherSizesAreChosenByTheInputs) {
  const std::string model = R"((bool c, float[1] x) => (float[N] y) {
    y = If(c) <then_branch = t () => (float[2] p) { p = Concat<axis = 0>(x, x) },
               else_branch = e () => (float[1] q) { q = Neg(x) }> })";
  EXPECT_EQ(Outputs(model, "[true, [3]]"), "[3, 3]");
  EXPECT_EQ(Outputs(model, "[false, [3]]"), "[-3]");
}

TEST_F(OnnxReading, AnUndefinedNameIsAnErrorOnAPathThatIsNotTaken) {
  EXPECT_THAT(Outputs(R"((bool c, float[1] x) => (float[1] y) {
    y = If(c) <then_branch = t () => (float[1] p) { p = Neg(x) },
               else_branch = e () => (float[1] q) { q = Neg(gone) }> })",
                      "[true, [3]]"),
              HasSubstr("gone is not defined"));
  EXPECT_THAT(Outputs(R"((int64 n, float[1] x) => (float[1] y) {
    y = Loop(n, , x) <body = b (int64 i, bool c, float[1] v) =>
        (bool d, float[1] gone) { d = Identity(c) }> })",
                      "[0, [3]]"),
              HasSubstr("gone is not defined"));
}

TEST_F(OnnxReading, LoopStopsAtItsCountOrItsCondition) {
  const auto model = [](const std::string& limit) {
    return R"((int64 n, bool c, float x) => (float y) <float top = {20}> {
      y = Loop()" +
           limit + R"(, c, x) <body = b (int64 i, bool k, float v)
          => (bool more, float w) { w = Add(v, v) more = Less(w, top) }> })";
  };
  EXPECT_EQ(Outputs(model("n"), "[2, true, 3]", "Loop"), "12");
  EXPECT_EQ(Outputs(model("n"), "[9, true, 3]", "Loop"), "24");
  EXPECT_EQ(Outputs(model("n"), "[9, false, 3]", "Loop"), "3");
  EXPECT_EQ(Outputs(model("n"), "[-1, true, 3]", "Loop"), "3");
  EXPECT_EQ(Outputs(model("\"\""), "[1, true, 3]", "Loop"), "24");
}

TEST_F(OnnxReading, LoopStacksItsScanOutputs) {
  const auto model = [](const std::string& condition) {
    return R"((int64[1] x) => (int64[1] y, int64[N,1] all)
      <int64 n = {3}, bool c = {1}, int64 one = {1}> {
        y, all = Loop(n, c, x) <body = b (int64 i, bool k, int64[1] v)
            => (bool more, int64[1] w, int64[1] row) {
          w = Add(v, i) row = Neg(w) more = )" +
           condition + " }> }";
  };
  EXPECT_EQ(Outputs(model("Identity(k)"), "[[5]]", "Loop"),
            "[8] [[-5], [-6], [-8]]");
  EXPECT_EQ(Outputs(model("Less(i, one)"), "[[5]]"), "[6] [[-5], [-6]]");
}

TEST_F(OnnxReading, ALoopWhoseSizesGrowIsUnrolledWithinALimit) {
  const auto model = [](const std::string& trips, const std::string& op) {
    return absl::StrCat("(float[1] x) => (float[N] y) <int64 n = {", trips,
                        R"(}> { y = Loop(n, , x) <body = b (int64 i, bool k,
        float[M] v) => (bool k, float[K] w) { w = )",
                        op, " }> }");
  };
  EXPECT_EQ(Outputs(model("2", "Concat<axis = 0>(v, x)"), "[[4]]"),
            "[4, 4, 4]");
  EXPECT_THAT(Outputs(model("99", "Concat<axis = 0>(v, v)"), "[[4]]"),
              HasSubstr("limit"));
}

TEST_F(OnnxReading, ScanWalksAnyAxisInEitherDirection) {
  EXPECT_EQ(
      Outputs(R"((float[2] s, float[2,3] x) => (float[2] y, float[2,3] z) {
      y, z = Scan(s, x) <num_scan_inputs = 1, scan_input_axes = [-1],
          scan_input_directions = [1], scan_output_axes = [1],
          body = b (float[2] v, float[2] column) => (float[2] w, float[2] w) {
            w = Add(v, column) }> })",
              "[[0, 10], [[1, 2, 3], [4, 5, 6]]]", "Scan"),
      "[6, 25] [[3, 5, 6], [16, 21, 25]]");
}

TEST_F(OnnxReading, InlinesFunctionsWithTheirAttributes) {
  const std::string functions = R"(
    <domain: "local", opset_import: ["" : 17]>
    Leak <slope> (x) => (y) { y = LeakyRelu<alpha: float = @slope>(x) }
    <domain: "local", opset_import: ["" : 17, "local" : 1]>
    Again (x) => (y) { y = local.Again(x) })";
  EXPECT_EQ(Outputs(R"((float[2] x) => (float[2] z) {
      y = local.Leak<slope = 0.5>(x) z = local.Leak<slope = 0.25>(y) })" +
                        functions,
                    "[[-8, 1]]"),
            "[-1, 1]");
  EXPECT_THAT(
      Outputs("(float x) => (float y) { y = local.Again(x) }" + functions,
              "[1]"),
      HasSubstr("nest beyond the limit"));
}

TEST_F(OnnxReading, WorksOutSizesThatDependOnValues) {
  const auto on_list = [&](const std::string& outputs,
                           const std::string& nodes) {
    return Outputs(absl::StrCat("(int64[4] x) => (", outputs,
                                ") <int64 two = {2}> {", nodes, "}"),
                   "[[7, 0, 3, 7]]");
  };
  EXPECT_EQ(on_list("int64[1,N] y", "y = NonZero(x)"), "[[0, 2, 3]]");
  EXPECT_EQ(on_list("int64[N] y", "c = Greater(x, two) y = Compress(x, c)"),
            "[7, 3, 7]");
  EXPECT_EQ(
      on_list("int64[N] y",
              "top = ReduceMax<keepdims = 0>(x) y = Range(two, top, two)"),
      "[2, 4, 6]");
  EXPECT_EQ(on_list("int64[N] y, int64[N] a, int64[4] b, int64[N] c",
                    "y, a, b, c = Unique(x)"),
            "[0, 3, 7] [1, 2, 0] [2, 0, 1, 2] [1, 1, 2]");
}

TEST_F(OnnxReading, InputsThatDecideSizesAreMadeUpOnce) {
  const auto model = [](const std::string& last) {
    return "(float[9] x) => (float[N] y) <float zero = {0}> {"
           " c = Greater(x, zero) kept = Compress(x, c) y = " +
           last + "(kept) }";
  };
  EXPECT_EQ(DiffStatus(model("Abs"), model("Relu")), 0);
  EXPECT_EQ(DiffStatus(model("Abs"), model("Neg")), 1);
}

TEST_F(OnnxReading, RandomOpsAreMatchedByWhatTheyDo) {
  const auto model = [](const std::string& nodes) {
    return "(float[3] x) => (float[3] y) {" + nodes + "}";
  };
  const std::string two = "a = RandomNormalLike(x) b = RandomNormalLike(x) ";
  const std::string before = model(two + "p = Mul(a, x) y = Sub(p, b)");
  EXPECT_EQ(DiffStatus(before, model(two + "p = Mul(b, x) y = Sub(p, a)")), 0);
  EXPECT_EQ(DiffStatus(before, model(two + "p = Mul(a, x) y = Sub(p, a)")), 1);
}

TEST_F(OnnxReading, AnExecutionIsComparedOnlyIfRandomNumbersHaveNoEffect) {
  const auto judge = [&](const std::string& last, const std::string& inputs) {
    const CaseFile read =
        Read(
            "(float[1] x) => (float[N] y) { r = RandomUniformLike(x) "
            "p = Mul(r, x) " +
                last + " }",
            inputs)
            .value();
    const Tensor wrong =
        Tensor::Filled(read.graph.result_shape(), Element::Real(99));
    return Judge(read.graph, {.stages = {{.outputs = {{wrong}}}}},
                 {*read.inputs});
  };
  EXPECT_EQ(judge("y = Exp(p)", "[[0]]").kind, Kind::kWrongValue);
  for (const char* last : {"y = Exp(p)", "c = Less(p, x) y = Compress(x, c)"}) {
    const Verdict verdict = judge(last, "[[1]]");
    EXPECT_EQ(verdict.kind, Kind::kNone);
    EXPECT_THAT(verdict.message, HasSubstr("was not compared"));
  }
}

TEST_F(OnnxReading, ListsAllThatIsMissingInOneMessage) {
  EXPECT_THAT(Outputs(R"((bool c, float x) => (float y) {
      a = local.Blur(x) b = local.Blur(a) d = Neg<gently = 1>(b)
      y = If(c) <then_branch = t () => (float p) { p = local.Sharpen(d) },
                 else_branch = e () => (float q) { q = Neg(d) }> })",
                      "[true, 1]"),
              ::testing::EndsWith(
                  "it has 3 things that misfold lacks:\n"
                  "  local.Blur that gives a: misfold has no such op\n"
                  "  Neg that gives d: misfold has no attribute gently\n"
                  "  local.Sharpen that gives p: misfold has no such op"));
}

}  // namespace
}  // namespace misfold
