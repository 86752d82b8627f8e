// An ONNX model, and a Python script that needs only the tool under test.

#include "dialects/onnx/exports/exports.h"

#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "dialects/onnx/model.h"
#include "dialects/onnx/ops/allowances.h"
#include "dialects/onnx/writer.h"
#include "export/python.h"
#include "interp/approximations.h"
#include "interp/interpreter.h"
#include "support/json_value.h"
#include "support/status.h"
#include "targets/install.h"
#include "targets/options.h"

namespace misfold {
namespace {

constexpr absl::string_view kOnnxScript = R"python(#!/usr/bin/env python3
$COMMENT
"""Exits with a status other than 0 while $TOOL gets this model wrong."""

import base64
import sys
from math import inf, nan

import numpy as np
$IMPORTS

MODEL = base64.b64decode(
$MODEL)
NAMES = $NAMES

$DATA

$RUN
$CHECK)python";

constexpr absl::string_view kRunSession =
    R"python(options = onnxruntime.SessionOptions()
options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_$LEVEL
$PRECISIONsession = onnxruntime.InferenceSession(MODEL, options, providers=["CPUExecutionProvider"]$DISABLED)
outputs = session.run(None, dict(zip(NAMES, INPUTS)))
label = f"onnxruntime {onnxruntime.__version__}"
)python";

constexpr absl::string_view kKeepPrecision =
    R"python(# Switch off what is documented to lose precision in quantized models.
options.add_session_config_entry("session.x64quantprecision", "1")
options.add_session_config_entry("session.qdq_matmulnbits_accuracy_level", "1")
)python";

constexpr absl::string_view kRunRewrite =
    R"python(model = onnx.load_from_string(MODEL)
optimized = $CALL
onnx.checker.check_model(optimized, full_check=True)
# The evaluator would let a feed replace an initializer that is no longer an input.
kept = {x.name for x in optimized.graph.input}
feeds = {name: value for name, value in zip(NAMES, INPUTS) if name in kept}
# It would also take an input of a size that the model refuses.
for x in optimized.graph.input:
    for dim, size in zip(x.type.tensor_type.shape.dim, np.shape(feeds.get(x.name))):
        assert not dim.HasField("dim_value") or dim.dim_value in (size, -1), f"input {x.name} must now have size {dim.dim_value}, not {size}"
outputs = onnx.reference.ReferenceEvaluator(optimized).run(None, feeds)
label = "$TOOL"
)python";

constexpr absl::string_view kRunMnn =
    R"python(with tempfile.TemporaryDirectory() as folder:
    source, converted = f"{folder}/model.onnx", f"{folder}/model.mnn"
    with open(source, "wb") as file:
        file.write(MODEL)
    # What the command mnnconvert runs.
    _tools.mnnconvert(["mnnconvert", "-f", "ONNX", "--modelFile", source, "--MNNModel", converted, "--useGeluApproximation", "0"])
    names = [output.name for output in onnx.load_from_string(MODEL).graph.output]
    module = MNN.nn.load_module_from_file(converted, NAMES, names)
# MNN keeps bool and int64 as int32.
types = {"float32": MNN.expr.float, "uint8": MNN.expr.uint8, "int8": MNN.expr.int8}
arrays = [x if x.dtype.name in types else x.astype(np.int32) for x in INPUTS]
feeds = [MNN.expr.const(x, list(x.shape), MNN.expr.NCHW, types.get(x.dtype.name, MNN.expr.int)) for x in arrays]
results = module.forward(feeds)
assert len(results) == len(names), "MNN cannot run what it converted"
results = [MNN.expr.convert(y, MNN.expr.NCHW) if y.data_format == MNN.expr.NC4HW4 else y for y in results]
outputs = [np.zeros(y.shape) if 0 in y.shape else np.array(y.read()).reshape(y.shape) for y in results]
label = f"MNN {MNN.version()}"
)python";

struct Rewriter {
  absl::string_view name;
  absl::string_view module;
  absl::string_view call;
  bool folds_with_onnxruntime = false;
};

constexpr std::array<Rewriter, 4> kRewriters = {
    {{"onnxsim", "onnxsim", "onnxsim.simplify(model)[0]", true},
     {"onnxoptimizer", "onnxoptimizer", "onnxoptimizer.optimize(model)"},
     {"onnxslim", "onnxslim", "onnxslim.slim(model)", true},
     {"onnxscript", "onnxscript.optimizer",
      "onnxscript.optimizer.optimize(model)"}}};

constexpr absl::string_view kRuntimeTitle = "ONNX Runtime";

// The parts of a script that depend on the tool under test.
struct ScriptedTool {
  absl::string_view title;
  std::string imports;
  std::string run;
  Allowances allowances;
};

ScriptedTool ToolNamed(absl::string_view name, const Finding& finding) {
  const Allowances of_runtime = {onnx_ops::kApproximateSigmoid,
                                 onnx_ops::kOnePassVariance,
                                 onnx_ops::kSoftmaxTable};
  for (const Rewriter& rewriter : kRewriters) {
    if (rewriter.name != name) continue;
    return {rewriter.name,
            absl::StrCat("import onnx\nimport onnx.reference\nimport ",
                         rewriter.module),
            absl::StrReplaceAll(kRunRewrite, {{"$CALL", rewriter.call},
                                              {"$TOOL", rewriter.name}}),
            rewriter.folds_with_onnxruntime ? of_runtime : Allowances()};
  }
  if (name == "mnn")
    return {"MNN",
            "import tempfile\n\nimport _tools\nimport MNN\nimport onnx",
            std::string(kRunMnn),
            {std::string(kApproximateFunctions)}};
  const std::vector<std::string> level = ListedIn(finding.options, "level");
  const bool is_quantized =
      absl::c_any_of(finding.graph.nodes, [](const Node& node) {
        return absl::StrContains(node.op->name, "uantize") ||
               absl::StrContains(node.op->name, "Integer") ||
               absl::StartsWith(node.op->name, "Q");
      });
  return {
      kRuntimeTitle, "import onnxruntime",
      absl::StrReplaceAll(
          kRunSession,
          {{"$LEVEL", level.empty()         ? "ALL"
                      : level[0] == "basic" ? "BASIC"
                                            : "EXTENDED"},
           {"$PRECISION", is_quantized ? kKeepPrecision : ""},
           {"$DISABLED",
            is_quantized ? R"(, disabled_optimizers={"WeightBiasQuantization"})"
                         : ""}}),
      of_runtime};
}

// A script must pass once the bug is fixed, and so has to accept what the
// target's kernels are allowed.
absl::StatusOr<Tensors> ExpectedOfKernels(const Reproducer& reproducer,
                                          const Allowances& allowances) {
  MISFOLD_ASSIGN_OR_RETURN(const std::vector<Tensors> results,
                           EvaluateOnEach(reproducer.finding.graph,
                                          {reproducer.inputs}, {}, allowances));
  return results[0];
}

}  // namespace

absl::StatusOr<Exported> ExportOnnx(const Reproducer& reproducer) {
  MISFOLD_ASSIGN_OR_RETURN(std::string bytes,
                           WriteOnnx(reproducer.finding.graph));
  return Exported{std::move(bytes)};
}

absl::StatusOr<Exported> ExportOnnxText(const Reproducer& reproducer) {
  MISFOLD_ASSIGN_OR_RETURN(const std::string text,
                           WriteOnnxText(reproducer.finding.graph));
  const bool reads_back = OnnxModel::ParseText(text, "").ok();
  return Exported{reproducer.Comment("#") + text,
                  reads_back
                      ? ""
                      : "Older parsers of ONNX's text, misfold's among them, "
                        "cannot read this model; use --format onnx."};
}

absl::StatusOr<Exported> ExportPython(const Reproducer& reproducer) {
  const Finding& finding = reproducer.finding;
  MISFOLD_ASSIGN_OR_RETURN(const std::string bytes, WriteOnnx(finding.graph));
  MISFOLD_ASSIGN_OR_RETURN(const std::string text,
                           WriteOnnxText(finding.graph));
  std::string model;
  const std::string encoded = absl::Base64Escape(bytes);
  for (absl::string_view line : absl::StrSplit(encoded, absl::ByLength(80)))
    absl::StrAppend(&model, "    \"", line, "\"\n");
  const std::string name = TargetSpec::Parse(finding.target).name;
  const ScriptedTool tool = ToolNamed(name, finding);
  const std::string caveat =
      tool.title != kRuntimeTitle || name == "onnxruntime"
          ? ""
          : "The case names no ONNX tool, so the script tries ONNX Runtime.";
  std::vector<std::string> comments = absl::StrSplit(text, '\n');
  comments.push_back(caveat);
  Reproducer lenient = reproducer;
  if (!tool.allowances.empty()) {
    MISFOLD_ASSIGN_OR_RETURN(lenient.expected,
                             ExpectedOfKernels(reproducer, tool.allowances));
  }
  return Exported{
      PythonScript(kOnnxScript, lenient, comments,
                   {{"$TOOL", std::string(tool.title)},
                    {"$IMPORTS", tool.imports},
                    {"$MODEL", model},
                    {"$NAMES", JsonValue(OnnxInputNames(finding.graph)).Line()},
                    {"$RUN", tool.run}}),
      caveat};
}

}  // namespace misfold
