#include "export/product.h"

namespace misfold {
namespace {

ScriptKind InPython(absl::string_view format, absl::string_view runner) {
  return {format, "python", "bug.py", runner, R"("$1/venv/bin/python" bug.py)"};
}

ProductInfo OnnxTool(const char* title, absl::string_view target) {
  return {title, {InPython("python", target)}};
}

constexpr ScriptKind kXlaUnitTest = {
    "gtest", "cpp", "bug_test.cc", "xla",
    R"(${CXX:-g++} -w "@$1/compile_flags.txt" bug_test.cc "@$1/link_flags.txt" )"
    R"(-lgtest -lgtest_main -o bug_test || exit 125; ./bug_test)"};

constexpr ScriptKind kTosaRun = {"python", "python", "bug.py", "tosa",
                                 R"(python3 bug.py "$1/opt")"};

}  // namespace

ProductInfo ProductOf(absl::string_view target) {
  const std::pair<absl::string_view, ProductInfo> products[] = {
      {"xla",
       {"XLA",
        {InPython("jax", "jax"), kXlaUnitTest},
        "",
        "That is the XLA in this version of TensorFlow."}},
      {"jax", {"XLA", {InPython("jax", "jax")}}},
      {"onnxruntime", OnnxTool("ONNX Runtime", "onnxruntime")},
      {"onnxoptimizer", OnnxTool("ONNX Optimizer", "onnxoptimizer")},
      {"onnxsim", OnnxTool("ONNX Simplifier", "onnxsim")},
      {"onnxscript", OnnxTool("ONNX Script", "onnxscript")},
      {"onnxslim", OnnxTool("OnnxSlim", "onnxslim")},
      {"mnn", OnnxTool("MNN", "mnn")},
      {"torch",
       {"torch.compile",
        {InPython("python", "torch")},
        "Before you file this, read PyTorch's policy on reports that tools "
        "helped with: "
        "https://github.com/pytorch/pytorch/blob/main/AI_POLICY.md"}},
      {"tosa", {"MLIR", {kTosaRun}, "", "That is the major version of LLVM."}},
      {"iree", {"IREE", {InPython("iree", "iree")}}},
  };
  for (const auto& [name, product] : products) {
    if (name == target) return product;
  }
  const bool is_unnamed =
      target.empty() || target == "cmd" || target == "worker";
  return {is_unnamed ? "The optimizer" : std::string(target)};
}

}  // namespace misfold
