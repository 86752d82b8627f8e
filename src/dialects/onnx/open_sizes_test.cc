// How a generated graph with open inputs is written.

#include "ops/open_sizes.h"

#include "dialects/onnx/writer.h"
#include "findings/case_file.h"
#include "testing/testing.h"

namespace misfold {
namespace {

std::string WrittenWithOpenRows(Naming naming, bool fixes_outputs) {
  const Scratch scratch;
  Graph graph = ReadCase(scratch.Write("m.onnxtxt", R"(
      <ir_version: 8, opset_import: ["" : 17]>
      main (float[2,3] x) => (float[2,3] y) { y = Relu(x) })"))
                    .value()
                    .graph;
  graph.original = nullptr;
  LeaveOpen({0}, naming, ShapeSpelling::kConstant, graph[0]);
  graph[0].attributes[kFixedOutputs] = {fixes_outputs};
  return WriteOnnxText(graph).value();
}

TEST(OpenInputs, LeaveTheSizesOfOutputsOpenUnlessTheyAreFixed) {
  EXPECT_THAT(WrittenWithOpenRows(Naming::kNone, false),
              HasSubstr("(float[?,3] x) => (float[?,?] y)"));
  EXPECT_THAT(WrittenWithOpenRows(Naming::kBySize, true),
              HasSubstr("(float[N2,3] x) => (float[2,3] y)"));
}

}  // namespace
}  // namespace misfold
