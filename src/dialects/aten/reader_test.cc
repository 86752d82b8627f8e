// The values here are eager PyTorch's. eager/eager_test.py compares many more.

#include "dialects/aten/reader.h"

#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "dialects/aten/writer.h"
#include "inputs/inputs.h"
#include "interp/interpreter.h"
#include "oracle/enclose.h"
#include "testing/testing.h"
#include "value/text.h"

namespace misfold {
namespace {

// "; " ends a line of the function.
std::string ProgramWithBody(const std::string& body,
                            const std::string& parameters = "") {
  return absl::StrCat("import torch\nimport torch.nn.functional as F\ndef f(",
                      parameters, "):\n  ",
                      absl::StrReplaceAll(body, {{"; ", "\n  "}}), "\n");
}

absl::StatusOr<Graph> ReadAsProgram(const std::string& text,
                                    const Graph* original = nullptr) {
  return aten::ReadProgram(Source("case.py", text), original);
}

std::string ResultsOfGraph(const Graph& graph) {
  return absl::StrJoin(
      Evaluate(graph, {}).value(), " ", [](std::string* out, const Tensor& x) {
        absl::StrAppend(out, TypeName(x.type()), " ", TensorText(x, {}));
      });
}

// x is [[0, 1, 2], [3, 4, 5]]. The program must also survive being written.
std::string ResultsOfBody(const std::string& body) {
  const absl::StatusOr<Graph> graph = ReadAsProgram(
      ProgramWithBody("x = torch.tensor([[0, 1, 2], [3, 4, 5]]); " + body));
  if (!graph.ok()) return std::string(graph.status().message());
  const std::string text = aten::WriteProgram(*graph).value();
  EXPECT_EQ(ResultsOfGraph(ReadAsProgram(text).value()), ResultsOfGraph(*graph))
      << text;
  return ResultsOfGraph(*graph);
}

absl::Status StatusOfBody(const std::string& body) {
  return ReadAsProgram(ProgramWithBody(body, R"(x: "f32[2,3]")")).status();
}

std::string RepeatedLine(const std::string& line, int count) {
  return absl::StrJoin(std::vector(count, line), "");
}

TEST(AtenReader, IntegersStayExact) {
  EXPECT_EQ(ResultsOfBody("return x[0] * 6364136223846793005 % 1000"),
            "s64 [0, 5, 394]");
  EXPECT_EQ(ResultsOfBody("return torch.full([], -9223372036854775807)"),
            "s64 -9223372036854775807");
  EXPECT_EQ(ResultsOfBody("return x[0] + -9223372036854775808 < 0"),
            "pred [true, true, true]");
  EXPECT_EQ(
      ResultsOfBody("return torch.arange(9007199254740993, 9007199254740995)"),
      "s64 [9007199254740993, 9007199254740994]");
}

TEST(AtenReader, LiteralsAreThoseOfPython) {
  EXPECT_EQ(ResultsOfBody("return x[0] * 0x10 + 0b11 + 0o7 + 1_000"),
            "s64 [1010, 1026, 1042]");
  EXPECT_EQ(ResultsOfBody("return x[0] + 0x1e+2"), "s64 [32, 33, 34]");
  EXPECT_EQ(ResultsOfBody("return x[0] * .5 + 1E+1"), "f32 [10, 10.5, 11]");
  EXPECT_EQ(ResultsOfBody("return (x[0] > 0) * -True"), "s64 [0, -1, -1]");
  EXPECT_EQ(ResultsOfBody("return -2 ** x[0], x[0] + x[0] << 1"),
            "s64 [-1, -2, -4] s64 [0, 4, 8]");
  EXPECT_EQ(ResultsOfBody("return torch.tensor([1e3]), torch.tensor([True]), "
                          "torch.tensor([])"),
            "f32 [1000] pred [true] f32 []");
}

TEST(AtenReader, StatementsAreThoseOfPython) {
  EXPECT_EQ(ResultsOfBody("'''A docstring.'''; return x[0]; x.zero_(); "
                          "return x[1]"),
            "s64 [0, 1, 2]");
  EXPECT_EQ(ResultsOfBody("row, = x.split(2); return row[-1]"),
            "s64 [3, 4, 5]");
  EXPECT_EQ(ResultsOfBody("x[0] = x.t_()[1]; return x"),
            "s64 [[1, 4], [1, 4], [2, 5]]");
}

TEST(AtenReader, StridesDecideBetweenViewAndCopy) {
  const auto after_write = [](const std::string& expression) {
    return ResultsOfBody(expression + ".zero_(); return x.sum()");
  };
  EXPECT_EQ(after_write("x.contiguous()"), "s64 0");
  EXPECT_EQ(after_write("x.t().contiguous()"), "s64 15");
  EXPECT_EQ(after_write("x.t().reshape(6)"), "s64 15");
  EXPECT_EQ(after_write("x.t().reshape(3, 1, 2)"), "s64 0");
  EXPECT_EQ(after_write("x[:, :2].flatten()"), "s64 15");
  EXPECT_EQ(after_write("x = x.t() * 1; x.reshape(6)"), "s64 15");
  EXPECT_EQ(after_write("x = x.t().clone(); x.t().reshape(6)"), "s64 0");
  EXPECT_EQ(after_write("x = x.t().clone(memory_format=torch.contiguous_format)"
                        "; x.reshape(6)"),
            "s64 0");
  EXPECT_EQ(after_write("x[None, None].permute(0, 2, 1, 3).contiguous("
                        "memory_format=torch.channels_last)"),
            "s64 15");
}

TEST(AtenReader, AWriteThroughExpandReachesTheOneElement) {
  EXPECT_EQ(ResultsOfBody("y = x[0].expand(2, 3); y[0].add_(7); return y"),
            "s64 [[7, 8, 9], [7, 8, 9]]");
}

TEST(AtenReader, AViewOpInPlaceChangesTheObjectAndNotItsViews) {
  EXPECT_EQ(ResultsOfBody("same = x.contiguous(); row = x[0]; x.t_(); "
                          "x.add_(1); return same, row"),
            "s64 [[1, 4], [2, 5], [3, 6]] s64 [1, 2, 3]");
  EXPECT_EQ(ResultsOfBody("y = x[0]; y.unsqueeze_(1); return y"),
            "s64 [[0], [1], [2]]");
}

TEST(AtenReader, EachNamespaceHasItsOwnSignatures) {
  EXPECT_EQ(ResultsOfBody("return F.elu(x[0].float(), 0.5, False)"),
            "f32 [0, 1, 2]");
  EXPECT_EQ(ResultsOfBody("x.sub_(4); F.relu(x, inplace=True); return x[1]"),
            "s64 [0, 0, 1]");
  EXPECT_EQ(ResultsOfBody("return torch.linalg.diagonal(x[None])"),
            "s64 [[0, 4]]");
  EXPECT_EQ(ResultsOfBody("return torch.ops.prims.div(-x[1], 2)"),
            "s64 [-1, -2, -2]");
  EXPECT_EQ(ResultsOfBody("return (x[0] > 0).where(x[0] > 1, x[0] < 1)"),
            "pred [true, false, true]");
  EXPECT_EQ(ResultsOfBody("return torch.rsub(x[0], 5, 2)"), "s64 [5, 3, 1]");
  EXPECT_EQ(ResultsOfBody("return F.embedding(x[0, :2], x)"),
            "s64 [[0, 1, 2], [3, 4, 5]]");
  EXPECT_EQ(ResultsOfBody("torch.t(input=x).zero_(); return x.sum()"), "s64 0");
}

TEST(AtenReader, FloorDivisionDividesWhatTheRemainderLeaves) {
  EXPECT_EQ(ResultsOfBody("return torch.tensor([-1, 1, 1, torch.inf]) // "
                          "torch.tensor([torch.inf, torch.inf, 0.1, 2])"),
            "f32 [-1, 0, 9, nan]");
}

TEST(AtenReader, TheAreaFunctionsDoNotOverflow) {
  EXPECT_EQ(ResultsOfBody("y = torch.tensor(3e38); "
                          "return (-y).asinh().round(), y.acosh().round()"),
            "f32 -89 f32 89");
}

TEST(AtenReader, AScalarThatScalesHalvesKeepsItsRange) {
  EXPECT_EQ(
      ResultsOfBody("h = torch.tensor([1024], dtype=torch.half); "
                    "s = torch.tensor(131072.0); return h / s, s * h > 0"),
      "f16 [0.0078125] pred [true]");
  EXPECT_EQ(ResultsOfBody("return torch.tensor(torch.inf).half() == 100000"),
            "pred true");
}

TEST(AtenReader, ImagesAreResizedAsByEagerKernels) {
  const auto resized = [](const std::string& op, const std::string& arguments) {
    return ResultsOfBody(absl::StrCat("return torch.ops.aten.", op,
                                      "(x.float().view(1, 1, 2, 3), ",
                                      arguments, ")[0, 0, -1]"));
  };
  EXPECT_EQ(resized("upsample_nearest2d.vec", "None, [1.2, 2.0]"),
            "f32 [3, 3, 4, 4, 5, 5]");
  EXPECT_EQ(resized("_upsample_nearest_exact2d", "[2, 2]"), "f32 [3, 5]");
  EXPECT_EQ(resized("upsample_bilinear2d", "[2, 5], True"),
            "f32 [3, 3.5, 4, 4.5, 5]");
}

TEST(AtenReader, WhatItCannotKeepIsRefused) {
  for (const char* body : {
           "y = x.t() + x.view(3, 2); y.reshape(6).zero_(); return y",
           "x[0].expand(2, 3).add_(1)",
           "x[:, 1:].add_(x[:, :-1])",
           "x.add_(x[:, :1])",
           "return torch.rsub(x, x[0, 0], 2)",
           "w = x.unfold(1, 2, 1); return torch.select_scatter(w, w[0], 0, 1)",
           "return x.t().as_strided([2], [1])",
           "return torch.ops.mine.add(x, x)",
           "return torch.masked.sum(x, 0)",
           "return torch.add(x, x, out=x)",
           "return torch.ones([2], device='cuda')",
           "return torch.ones([2], requires_grad=True)",
           "return x + 9223372036854775808",
           "return x[0, 0] < x[0, 1] < x[0, 2]",
           "rows = x.unbind(); rows[0] = x[1]; return x",
           "return x; yield x",
           "return x\nf = 1",
           "return x\nEARLIER = []",
       })
    EXPECT_TRUE(absl::IsUnimplemented(StatusOfBody(body))) << body;
  EXPECT_FALSE(StatusOfBody("y = x[0] = x[1]; return y").ok());
}

TEST(AtenReader, ARewriteIsComparedAlsoInItsInputs) {
  const auto kind_of = [](const std::string& before, const std::string& after) {
    const std::string x = R"(x: "f32[2,3]")";
    const Graph original = ReadAsProgram(ProgramWithBody(before, x)).value();
    const absl::StatusOr<Graph> rewritten =
        ReadAsProgram(ProgramWithBody(after, x), &original);
    if (!rewritten.ok()) return Kind::kInvalidOutput;
    Random random(1);
    return Enclose(original, {.stages = {{.graph = *rewritten}}},
                   MakeInputSets(original, 1, random))
        .kind;
  };
  EXPECT_EQ(
      kind_of("x.t().contiguous().add_(1); return x", "x.add_(1); return x"),
      Kind::kWrongValue);
  EXPECT_EQ(kind_of("return x + 1", "return x.add_(1)"), Kind::kInvalidOutput);
  for (const char* body : {"return x", "return x.add_(1)", "x.t_(); return -x",
                           "y = x.t().contiguous(); x.add_(1); return y"})
    EXPECT_EQ(kind_of(body, body), Kind::kNone) << body;
}

TEST(AtenReader, ViewsAndWritesHaveLinearCost) {
  EXPECT_EQ(ResultsOfBody("y = x; " + RepeatedLine("y = y.t(); ", 8000) +
                          "y[0].add_(1); return x"),
            "s64 [[1, 2, 3], [3, 4, 5]]");
  const Graph graph =
      ReadAsProgram(ProgramWithBody("x = torch.zeros([1, 2]); y = x; " +
                                    RepeatedLine("y = y.t().add_(1); ", 400) +
                                    "return x"))
          .value();
  EXPECT_LT(graph.size(), 400 * 40);
  EXPECT_EQ(ResultsOfGraph(graph), "f32 [[400, 400]]");
}

TEST(AtenReader, WhatGrowsFasterThanTheTextHasALimit) {
  for (const std::string& body :
       {"a = [1, 1]; " + RepeatedLine("a = [a, a]; ", 40),
        "a = [1]; " + RepeatedLine("a = [a]; ", 100),
        "y = torch.ones([4000]); " + RepeatedLine("y.unbind(); ", 12),
        RepeatedLine("x = x.view(torch.int32).view(torch.float32); ", 40) +
            "x.zero_(); "})
    EXPECT_THAT(StatusOfBody(body + "return x").message(),
                HasSubstr("beyond the limit of"));
}

TEST(AtenReader, AScriptOfInductorIsToldWhatItLacks) {
  EXPECT_THAT(ReadAsProgram("import os\nclass Repro(torch.nn.Module): pass\n"
                            "def load_args(reader): pass\n")
                  .status()
                  .message(),
              testing::AllOf(HasSubstr("fx_graph_runnable.py"),
                             HasSubstr("f, INPUTS = mod, reader.args")));
}

}  // namespace
}  // namespace misfold
