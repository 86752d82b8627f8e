// Reads the input as a case.json. Inputs that are accepted must write and read
// back the same.

#include <cstdlib>

#include "cases/tensor_json.h"
#include "dialects/hlo/reader.h"
#include "embed/libfuzzer.h"
#include "findings/store.h"
#include "report/html.h"

namespace {

constexpr const char* kGraph = R"(ENTRY main {
  x = f32[1,2] parameter(0)
  i = s8[] parameter(1)
  p = pred[2] parameter(2)
  u = u64[1] parameter(3)
  ROOT y = (f32[1,2], s8[]) tuple(x, i)
})";

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const auto file = misfold::JsonFile::Parse(
      "case.json", std::string(misfold::AsText(data, size)));
  if (!file.ok()) return 0;
  misfold::Finding finding = {.id = "id",
                              .graph = misfold::ParseHlo(kGraph).value()};
  const std::vector<misfold::Shape> shapes =
      misfold::InputShapes(finding.graph);
  misfold::Tensors& inputs = finding.verdict.inputs;
  if (file->GetTensors("inputs", shapes, inputs).ok() && !inputs.empty()) {
    const std::string text = misfold::TensorsValue(inputs).Line();
    misfold::Tensors again;
    const auto written = misfold::JsonFile::Parse(
        "again.json", misfold::JsonValue::Object()
                          .Set("inputs", misfold::TensorsValue(inputs))
                          .Line());
    if (!written.ok() || !written->GetTensors("inputs", shapes, again).ok() ||
        misfold::TensorsValue(again).Line() != text)
      std::abort();
  }
  if (misfold::ReadFindingJson(*file, finding).ok())
    misfold::TriagePage({{"folder", finding}});
  return 0;
}
