// Whatever the reader of PyTorch programs accepts must be a valid graph, which
// evaluates, and whose own program reads back with results of the same shapes.

#include <cstdlib>

#include "dialects/aten/reader.h"
#include "dialects/aten/writer.h"
#include "embed/libfuzzer.h"
#include "inputs/inputs.h"
#include "interp/interpreter.h"
#include "ir/verifier.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const absl::StatusOr<misfold::Graph> graph = misfold::aten::ReadProgram(
      misfold::Source("input", misfold::AsText(data, size)), nullptr);
  constexpr misfold::Budget kSmall = {.live_elements = 1 << 12,
                                      .steps = 1 << 18};
  if (!graph.ok() || !misfold::CheckMemory(*graph, kSmall).ok()) return 0;
  if (!misfold::Verify(*graph).ok()) std::abort();

  const absl::StatusOr<std::string> text = misfold::aten::WriteProgram(*graph);
  if (!text.ok()) std::abort();
  const absl::StatusOr<misfold::Graph> again =
      misfold::aten::ReadProgram(misfold::Source("written", *text), &*graph);
  if (again.ok()
          ? again->result_shape().Leaves() != graph->result_shape().Leaves()
          : !absl::IsResourceExhausted(again.status()))
    std::abort();

  misfold::Random random(size);
  const auto outputs = misfold::Evaluate(
      *graph, misfold::MakeInputs(*graph, misfold::InputStyle::kEdges, random),
      kSmall);
  if (!outputs.ok() && !absl::IsResourceExhausted(outputs.status()))
    std::abort();
  return 0;
}
