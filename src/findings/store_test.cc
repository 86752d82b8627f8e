#include "findings/store.h"

#include "ops/open_sizes.h"
#include "testing/testing.h"

namespace misfold {
namespace {

TEST(Store, KeepsTheOpenSizesOfAnEmptyInput) {
  Graph graph = ParseOnnx(R"(<ir_version: 10, opset_import: ["" : 21]>
      g (float[0,3] x) => (float[0,3] y) { y = Relu(x) })");
  LeaveOpen({0, 1}, Naming::kDistinct, ShapeSpelling::kConstant,
            graph[Parameters(graph)[0]]);
  const Verdict verdict = {.kind = Kind::kInvalidOutput,
                           .inputs = ParseInputs(graph, "[[]]")};
  const Scratch folder;
  ASSERT_EQ(WriteFinding(folder / "finding",
                         PlainFinding({}, graph, {}, {.verdict = verdict}),
                         /*durable=*/false),
            absl::OkStatus());
  const absl::StatusOr<Finding> read = ReadFinding(folder / "finding");
  ASSERT_EQ(read.status(), absl::OkStatus());
  EXPECT_EQ(InputShapes(read->graph)[0].ToString(), "f32[0,3]");
}

}  // namespace
}  // namespace misfold
