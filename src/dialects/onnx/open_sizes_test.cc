// How a generated graph with open or optional inputs is written.

#include "ops/open_sizes.h"

#include "dialects/list.h"
#include "findings/store.h"
#include "ops/defaults.h"
#include "reduce/naming.h"
#include "testing/testing.h"

namespace misfold {
namespace {

Graph PlainRelu() {
  return ParseOnnx(R"(
      <ir_version: 8, opset_import: ["" : 17]>
      main (float[2,3] x) => (float[2,3] y) { y = Relu(x) })");
}

Graph WithOpenRows(Naming naming, bool fixes_outputs) {
  Graph graph = PlainRelu();
  LeaveOpen({0}, naming, ShapeSpelling::kConstant, graph[0]);
  graph[0].attributes[kFixedOutputs] = {fixes_outputs};
  return graph;
}

Finding StoredAndRead(Finding finding) {
  const Scratch scratch;
  finding.verdict.inputs = ParseInputs(finding.graph, "[[[1,2,3],[4,5,6]]]");
  EXPECT_EQ(WriteFinding(scratch / "a", finding), absl::OkStatus());
  return ReadFinding(scratch / "a").value();
}

TEST(OpenInputs, LeaveTheSizesOfOutputsOpenUnlessTheyAreFixed) {
  EXPECT_THAT(DialectText(WithOpenRows(Naming::kNone, false)),
              HasSubstr("(float[?,3] x) => (float[?,?] y)"));
  EXPECT_THAT(DialectText(WithOpenRows(Naming::kBySize, true)),
              HasSubstr("(float[N2,3] x) => (float[2,3] y)"));
}

TEST(OpenInputs, AreStillOpenInTheTextOfAStoredFinding) {
  const Finding read =
      StoredAndRead({.graph = WithOpenRows(Naming::kBySize, false)});
  EXPECT_THAT(DialectText(read.graph), HasSubstr("float[N2,3] x"));
}

TEST(OptionalInputs, AFindingThatLosesTheDefaultCanBeReadAgain) {
  Finding finding = {.graph = PlainRelu(), .optimized = PlainRelu()};
  SetDefault(Ops(), Tensor(finding.graph[0].shape), finding.graph[0]);
  NameNodesAfter(finding.graph, *finding.optimized);
  EXPECT_EQ(StoredAndRead(finding).optimized.value()[0].name, "x");
}

}  // namespace
}  // namespace misfold
