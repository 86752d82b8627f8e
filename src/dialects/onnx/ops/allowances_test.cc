#include "dialects/onnx/ops/allowances.h"

#include "testing/testing.h"

namespace misfold {
namespace {

constexpr const char* kLayerNormalizationFarFromZero = R"(
<ir_version: 8, opset_import: ["" : 17]>
g (float[1,3] x) => (float[1,3] y) <float[3] w = {1, 1, 1}> {
  y = LayerNormalization(x, w)
})";

TEST(OnnxAllowances, OnnxRuntimeDeclaresThoseThatTheOpsKnow) {
  MISFOLD_REQUIRE_TARGET("onnxruntime@1.26.0");
  const std::unique_ptr<Target> target = Open("onnxruntime@1.26.0");
  std::vector<std::string> names;
  for (const Allowance& allowance : target->info().allowances) {
    names.push_back(allowance.name);
    EXPECT_THAT(allowance.stages, ::testing::Contains("execute"));
    EXPECT_THAT(allowance.stages, Not(::testing::Contains("load")));
    EXPECT_THAT(allowance.source, HasSubstr("onnxruntime/"));
  }
  EXPECT_THAT(names, ::testing::UnorderedElementsAre(
                         onnx_ops::kApproximateSigmoid,
                         onnx_ops::kOnePassVariance, onnx_ops::kSoftmaxTable));
}

TEST(OnnxAllowances, AFusedQuantizedOpNeedsNoneToBreakATie) {
  MISFOLD_REQUIRE_TARGET("onnxruntime@1.26.0");
  const Scratch scratch;
  // The mean is half a step, and the kernel adds the odd zero point first.
  const CommandResult result = Misfold(
      {"check",
       scratch.Write("a.onnxtxt", R"(<ir_version: 8, opset_import: ["" : 17]>
           g (uint8[1,1,2] x) => (uint8[1,1,1] y) <float s = {4}, uint8 z = {1}> {
             r = DequantizeLinear(x, s, z)
             m = AveragePool<kernel_shape = [2]>(r)
             y = QuantizeLinear(m, s, z) })"),
       "--inputs", scratch.Write("in.json", "[[[[1, 2]]]]"), "--target",
       "onnxruntime@1.26.0"});
  EXPECT_EQ(result.status, 0) << result.out << result.err;
}

TEST(OnnxAllowances, AVerdictNamesTheOneThatAKernelNeeded) {
  MISFOLD_REQUIRE_TARGET("onnxruntime@1.26.0");
  const Scratch scratch;
  const CommandResult result = Misfold(
      {"check", scratch.Write("a.onnxtxt", kLayerNormalizationFarFromZero),
       "--inputs", scratch.Write("in.json", "[[[3000, 3001, 3003]]]"),
       "--target", "onnxruntime@1.26.0", "--json"});
  EXPECT_NE(result.status, 1) << result.out;
  EXPECT_THAT(result.out, HasSubstr(onnx_ops::kOnePassVariance)) << result.err;
}

}  // namespace
}  // namespace misfold
