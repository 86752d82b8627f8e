#include "absl/strings/str_join.h"
#include "dialects/aten/reader.h"
#include "interp/interpreter.h"
#include "testing/testing.h"
#include "value/text.h"

namespace misfold {
namespace {

// The values of a call of torch.ops.aten, in which T(...) is a tensor.
std::string GradientsOf(const std::string& call) {
  std::string text = "def f():\n    return torch.ops.aten.";
  for (size_t i = 0; i < call.size(); ++i)
    text += call.substr(i, 2) == "T(" ? "torch.tensor" : call.substr(i, 1);
  const absl::StatusOr<Graph> graph =
      aten::ReadProgram(Source("case.py", text), nullptr);
  if (!graph.ok()) return std::string(graph.status().message());
  return absl::StrJoin(Evaluate(*graph, {}).value(), " ",
                       [](std::string* out, const Tensor& tensor) {
                         *out += TensorText(tensor, {});
                       });
}

TEST(AtenGradients, ALastWindowIsDividedByTheCellsThatItHas) {
  EXPECT_EQ(GradientsOf("avg_pool2d_backward(T([[[[4.0, 6.0]]]]), "
                        "torch.zeros([1, 1, 1, 3]), [1, 2], [1, 2], [0, 0], "
                        "True, True, None)"),
            "[[[[2, 2, 6]]]]");
}

TEST(AtenGradients, AnElementThatIsReadTwiceGetsTheSum) {
  EXPECT_EQ(
      GradientsOf("reflection_pad1d_backward(T([[[1.0, 2.0, 4.0, 8.0]]]), "
                  "torch.zeros([1, 1, 3]), [1, 0])"),
      "[[[2, 5, 8]]]");
  EXPECT_EQ(GradientsOf("unfold_backward(T([[1.0, 2.0], [4.0, 8.0]]), [3], -1, "
                        "2, 1)"),
            "[1, 6, 8]");
  EXPECT_EQ(GradientsOf("embedding_dense_backward(T([[1.0], [2.0], [4.0]]), "
                        "T([2, 0, 2]), 3, 0, False)"),
            "[[0], [0], [5]]");
}

TEST(AtenGradients, AStridedConvolutionLeavesItsLastInputOut) {
  EXPECT_EQ(
      GradientsOf("convolution_backward(T([[[1.0, 10.0]]]), "
                  "T([[[1.0, 2.0, 3.0, 4.0, 5.0]]]), T([[[2.0, 3.0]]]), "
                  "[1], [2], [0], [1], False, [0], 1, [True, True, True])"),
      "[[[2, 3, 20, 30, 0]]] [[[31, 42]]] [11]");
}

TEST(AtenGradients, ACornerTakesPyTorchsSide) {
  EXPECT_EQ(GradientsOf("threshold_backward(T([5.0, 5.0]), T([0.0, 1.0]), 0)"),
            "[0, 5]");
  EXPECT_EQ(GradientsOf("hardtanh_backward(T([5.0, 5.0, 5.0]), "
                        "T([-1.0, 0.0, 1.0]), -1, 1)"),
            "[0, 5, 0]");
}

TEST(AtenGradients, AnIgnoredSampleGetsNoneEvenIfAllAre) {
  EXPECT_EQ(GradientsOf("nll_loss_backward(T(1.0), T([[1.0, 2.0]]), T([1]), "
                        "None, 1, 1, T(0.0))"),
            "[[0, 0]]");
}

TEST(AtenGradients, AGradientOfOtherSizesIsRefused) {
  EXPECT_THAT(GradientsOf("slice_backward(T([1.0, 2.0]), [5], 0, 0, 3, 1)"),
              HasSubstr("its gradient does not suit the result"));
}

TEST(AtenGradients, AForeachOpIsItsPlainOpOnEachEntry) {
  EXPECT_EQ(GradientsOf("_foreach_add([T([1]), T([2])], [T([10]), T([20])], "
                        "alpha=2)"),
            "[21] [42]");
  EXPECT_THAT(GradientsOf("_foreach_add([T([1]), T([2])], [T([10])])"),
              HasSubstr("lists of one length"));
}

}  // namespace
}  // namespace misfold
