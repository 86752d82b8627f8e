// Reads the input as what a worker sends. No answer may bring misfold down.

#include "dialects/hlo/reader.h"
#include "embed/libfuzzer.h"
#include "interp/interpreter.h"
#include "oracle/oracle.h"
#include "targets/protocol.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  std::string_view bytes(reinterpret_cast<const char*>(data), size);
  misfold::Greeting greeting;
  misfold::AnswerDecoder decoder(/*verified=*/false);
  for (misfold::wire::Field field;
       misfold::wire::Take(bytes, field) == misfold::wire::Progress::kField;) {
    misfold::AddToGreeting(field, greeting);
    decoder.Add(field);
  }
  misfold::CrashMessage("signal 6", misfold::AsText(data, size));
  const misfold::Graph graph =
      misfold::ParseHlo("ENTRY main { x = s32[2] parameter(0) }").value();
  const misfold::Tensors inputs = {
      misfold::Tensor::Of(graph.result_shape(), {1, 2})};
  const misfold::Answer answer = std::move(decoder).Finish();
  for (const auto& stage : answer.stages) {
    if (stage.graph &&
        !misfold::CheckMemory(*stage.graph, {.live_elements = 1 << 12}).ok())
      return 0;
  }
  misfold::Judge(graph, answer, {inputs});
  return 0;
}
