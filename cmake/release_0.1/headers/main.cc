// It builds against release 0.1 too.

#include "campaign/avoidance.h"
#include "campaign/campaign.h"
#include "campaign/corpus.h"
#include "campaign/corpus_folder.h"
#include "campaign/investigator.h"
#include "campaign/job.h"
#include "campaign/ledger.h"
#include "campaign/merge.h"
#include "campaign/replay.h"
#include "campaign/summary.h"
#include "check/check.h"
#include "embed/gtest.h"
#include "embed/libfuzzer.h"
#include "embed/pass.h"
#include "export/export.h"
#include "export/python.h"
#include "export/reproducer.h"
#include "export/stablehlo.h"
#include "export/stablehlo_attributes.h"
#include "findings/array_files.h"
#include "findings/case_file.h"
#include "findings/finding.h"
#include "findings/given_inputs.h"
#include "findings/json_file.h"
#include "findings/pattern.h"
#include "findings/store.h"
#include "findings/tensor_json.h"
#include "gen/feedback.h"
#include "gen/generator.h"
#include "gen/inputs.h"
#include "gen/mutator.h"
#include "gen/survey.h"
#include "hlo/attributes.h"
#include "hlo/bitcast.h"
#include "hlo/printer.h"
#include "hlo/reader.h"
#include "hlo/scanner.h"
#include "hlo/values.h"
#include "interp/interpreter.h"
#include "ir/axes.h"
#include "ir/boundaries.h"
#include "ir/builder.h"
#include "ir/draft.h"
#include "ir/edit.h"
#include "ir/graph.h"
#include "ir/op.h"
#include "ir/resize.h"
#include "ir/traits.h"
#include "ir/verifier.h"
#include "onnx/attributes.h"
#include "onnx/model.h"
#include "onnx/reader.h"
#include "onnx/tensor_proto.h"
#include "onnx/writer.h"
#include "ops/common.h"
#include "ops/convolution.h"
#include "ops/families.h"
#include "ops/fused.h"
#include "ops/indexing.h"
#include "ops/onnx/families.h"
#include "ops/onnx/recipe.h"
#include "ops/onnx/schema.h"
#include "ops/onnx/value.h"
#include "ops/ops.h"
#include "ops/pad.h"
#include "ops/product.h"
#include "ops/quantization.h"
#include "ops/scalar_body.h"
#include "ops/slice.h"
#include "ops/window.h"
#include "oracle/compare.h"
#include "oracle/kind.h"
#include "oracle/stepwise.h"
#include "oracle/verdict.h"
#include "reduce/conditions.h"
#include "reduce/cost.h"
#include "reduce/cut.h"
#include "reduce/influence.h"
#include "reduce/moves.h"
#include "reduce/naming.h"
#include "reduce/pieces.h"
#include "reduce/reducer.h"
#include "reduce/specimen.h"
#include "report/campaign_report.h"
#include "report/drawing.h"
#include "report/html.h"
#include "report/markup.h"
#include "report/text.h"
#include "support/files.h"
#include "support/json.h"
#include "support/process.h"
#include "support/random.h"
#include "support/source.h"
#include "support/status.h"
#include "targets/command_target.h"
#include "targets/embedded.h"
#include "targets/install.h"
#include "targets/merging_target.h"
#include "targets/options.h"
#include "targets/protocol.h"
#include "targets/registry.h"
#include "targets/sample/compiler.h"
#include "targets/sample/faults.h"
#include "targets/sample/kernel.h"
#include "targets/sample/operation.h"
#include "targets/sample/passes.h"
#include "targets/sample/rules.h"
#include "targets/target.h"
#include "targets/wire.h"
#include "targets/worker_process.h"
#include "targets/worker_target.h"
#include "value/arithmetic.h"
#include "value/bitwise.h"
#include "value/contraction.h"
#include "value/dtype.h"
#include "value/element.h"
#include "value/enclosure.h"
#include "value/index.h"
#include "value/limits.h"
#include "value/order.h"
#include "value/rounding.h"
#include "value/shape.h"
#include "value/tensor.h"
#include "value/text.h"
#include "value/transcendental.h"

namespace misfold {
namespace {

constexpr const char* kModel = R"(<ir_version: 8, opset_import: ["" : 17]>
g (float[N] x) => (float[N] y) { n = Neg(x) y = Abs(n) })";

Graph OnnxGraph() {
  const OnnxModel model = OnnxModel::ParseText(kModel, "model").value();
  const std::vector<OnnxInput> inputs = model.Inputs().value();
  return GraphOfModel(
             model, GivenInputs().ParametersOf(inputs, {{"N", 2}}, {}).value())
      .value();
}

TEST(ReleasedHeaders, DefineAnOnnxOp) {
  const OnnxAttribute alpha = onnx_ops::Real("alpha", 2);
  const OnnxSchema schema = {
      .name = "Twice",
      .attributes = {alpha},
      .lower = [](const onnx_ops::Site& site) -> onnx_ops::Lowered {
        const onnx_ops::Value x = site[0];
        return x + x;
      }};
  EXPECT_EQ(FieldNamed(onnx_ops::MakeOp(schema), "alpha"), 0);
  EXPECT_EQ(Ops().Find("Conv")->onnx->name, "Conv");
  EXPECT_FALSE(onnx_ops::MatrixOps().empty());
}

TEST(ReleasedHeaders, ReadAndCompareOnnx) {
  const Graph graph = OnnxGraph();
  EXPECT_EQ(IdentityOp(graph)->name, "Identity");
  EXPECT_TRUE(WriteOnnx(graph).ok());
  const Tensors inputs = {Tensor::Of(Shape(DType::kF32, {2}), {1, -2})};
  EXPECT_TRUE(ShareInnerTensors(graph, graph));
  const StepwiseComparison compared =
      CompareStepwise(graph, graph, inputs, {}).value();
  EXPECT_EQ(compared.comparison.kind, Kind::kNone);
  EXPECT_EQ(compared.actual[0][1].real(), 2);
}

TEST(ReleasedHeaders, ChooseOnnxWithAFlag) {
  const TargetInfo target = {.reads_onnx = true};
  EXPECT_GT(GraphFor(target, OnnxGraph()).value().opset, 0);
  Random random(1);
  EXPECT_GT(Generator(ConfigFor(target)).Generate(random).opset, 0);
}

TEST(ReleasedHeaders, ExportHlo) {
  Finding finding = {.graph = ParseHlo("ENTRY main { x = s32[] parameter(0) "
                                       "ROOT y = s32[] negate(x) }")
                                  .value()};
  finding.verdict.inputs = {Tensor::Of(Shape(DType::kS32), {3})};
  EXPECT_EQ(IdentityOp(finding.graph)->name, "copy");
  const std::string text =
      ExportHlo(Reproducer::Of(finding).value()).value().text;
  EXPECT_NE(text.find("negate"), std::string::npos);
  EXPECT_NE(PrintHlo(finding.graph).find("negate"), std::string::npos);
}

}  // namespace
}  // namespace misfold
