// Reads the input as a model, as a model's text and as a NumPy array. A model
// that is accepted must write, read back, and evaluate to the shapes that it
// claims.

#include <cstdlib>

#include "cases/array_files.h"
#include "cases/given_inputs.h"
#include "dialects/onnx/reader.h"
#include "dialects/onnx/writer.h"
#include "embed/libfuzzer.h"
#include "inputs/inputs.h"
#include "interp/interpreter.h"

namespace {

void CheckModel(const misfold::OnnxModel& model) {
  constexpr misfold::Budget kSmall = {
      .live_elements = 1 << 12, .loop_trips = 20, .steps = 1 << 18};
  const auto inputs = model.Inputs();
  if (!inputs.ok()) return;
  const auto parameters =
      misfold::GivenInputs().ParametersOf(*inputs, {}, /*open_size=*/1);
  if (!parameters.ok()) return;
  const absl::StatusOr<misfold::Graph> graph =
      misfold::GraphOfModel(model, *parameters);
  if (!graph.ok() || !misfold::CheckMemory(*graph, kSmall).ok()) return;

  const auto written =
      misfold::OnnxModel::Parse(misfold::WriteOnnx(*graph).value());
  const auto again = misfold::GraphOfRewrittenModel(written.value(), {&*graph});
  if (!again.ok() || again->result_shape() != graph->result_shape())
    std::abort();

  misfold::Random random(0);
  const auto outputs = misfold::Evaluate(
      *graph, misfold::MakeInputs(*graph, misfold::InputStyle::kEdges, random),
      kSmall);
  if (outputs.ok()
          ? misfold::Tensor::Collate(*outputs).shape() != graph->result_shape()
          : !absl::IsResourceExhausted(outputs.status()))
    std::abort();
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const absl::string_view bytes = misfold::AsText(data, size);
  misfold::ParseNpy(bytes).IgnoreError();
  for (const auto& model : {misfold::OnnxModel::Parse(bytes),
                            misfold::OnnxModel::ParseText(bytes, "model")}) {
    if (model.ok()) CheckModel(*model);
  }
  return 0;
}
