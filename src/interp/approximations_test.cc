#include "interp/approximations.h"

#include "oracle/oracle.h"
#include "testing/testing.h"

namespace misfold {
namespace {

// Whether a kernel may give `result`, if its stage has this allowance.
bool KernelMayGive(const std::string& lines, const std::string& inputs,
                   double result, absl::string_view allowance) {
  const Graph graph = Parse(lines);
  Tensor output(graph.result_shape());
  output.Set(0, Element::Real(static_cast<float>(result)));
  const Answer answer = {.stages = {{.outputs = {{output}},
                                     .allowances = {std::string(allowance)}}}};
  return Judge(graph, answer, {ParseInputs(graph, inputs)}, Effort::kProof)
             .kind == Kind::kNone;
}

TEST(Approximations, Tf32LosesOnlyTheLowBitsOfAProductsOperands) {
  const std::string dot =
      "x = f32[1] parameter(0) y = f32[] dot(x, x), "
      "lhs_contracting_dims={0}, rhs_contracting_dims={0}";
  EXPECT_TRUE(KernelMayGive(dot, "[[1.0009]]", 1, kTf32));
  EXPECT_FALSE(KernelMayGive(dot, "[[1.0009]]", 1, kTf32Convolutions));
  EXPECT_FALSE(KernelMayGive(dot, "[[1.0009]]", 0.99, kTf32));
  // These operands fit, so nothing is lost.
  EXPECT_FALSE(KernelMayGive(dot, "[[3]]", 9.001, kTf32));
  EXPECT_FALSE(KernelMayGive("x = f32[] parameter(0) y = f32[] multiply(x, x)",
                             "[1.0009]", 1, kTf32));
}

TEST(Approximations, AnApproximateDivisionIsOnlyAFewUnitsOff) {
  const std::string quotient =
      "x = f32[] parameter(0) w = f32[] parameter(1) y = f32[] divide(x, w)";
  EXPECT_TRUE(
      KernelMayGive(quotient, "[3, 3]", 1 + 0x1p-22, kApproximateDivision));
  EXPECT_FALSE(
      KernelMayGive(quotient, "[3, 3]", 1 + 0x1p-16, kApproximateDivision));
}

}  // namespace
}  // namespace misfold
