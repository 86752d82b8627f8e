// Whatever the HLO reader accepts must print, read back the same, and evaluate
// to the shapes that it claims.

#include <cstdlib>

#include "dialects/hlo/printer.h"
#include "dialects/hlo/reader.h"
#include "embed/libfuzzer.h"
#include "inputs/inputs.h"
#include "interp/interpreter.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const absl::StatusOr<misfold::Graph> graph =
      misfold::ParseHlo(misfold::AsText(data, size));
  constexpr misfold::Budget kSmall = {
      .live_elements = 1 << 12, .loop_trips = 20, .steps = 1 << 18};
  if (!graph.ok() || !misfold::CheckMemory(*graph, kSmall).ok()) return 0;

  const std::string text = misfold::PrintHlo(*graph);
  const absl::StatusOr<misfold::Graph> again = misfold::ParseHlo(text);
  if (!again.ok() || misfold::PrintHlo(*again) != text) std::abort();

  misfold::Random random(size);
  const auto outputs = misfold::Evaluate(
      *graph, misfold::MakeInputs(*graph, misfold::InputStyle::kEdges, random),
      kSmall);
  const auto has_shape = [](const misfold::Tensor& tensor,
                            const misfold::Shape& shape) {
    return tensor.shape() == shape;
  };
  if (outputs.ok()
          ? !absl::c_equal(*outputs, graph->result_shape().Leaves(), has_shape)
          : !absl::IsResourceExhausted(outputs.status()))
    std::abort();
  return 0;
}
