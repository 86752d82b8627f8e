// Whatever the MLIR reader accepts must print, and read back the same. So must
// each tensor in it. A graph that is made of it must be valid.

#include <cstdlib>

#include "dialects/mlir/reader.h"
#include "dialects/mlir/stablehlo/reader.h"
#include "dialects/mlir/tosa/text.h"
#include "dialects/mlir/values.h"
#include "dialects/mlir/writer.h"
#include "embed/libfuzzer.h"
#include "ir/verifier.h"
#include "value/text.h"

namespace misfold::mlir {
namespace {

void CheckTensors(const std::vector<Operation>& operations) {
  constexpr int64_t kMostElements = 1 << 12;
  for (const Operation& operation : operations) {
    for (const Attribute& attribute : operation.properties) {
      if (Product(attribute.type.dims) > kMostElements) continue;
      const absl::StatusOr<Tensor> tensor = TensorOf(attribute);
      if (!tensor.ok() || tensor->size() == 0) continue;
      const absl::StatusOr<Tensor> again =
          TensorOf(DenseAttribute("", *tensor));
      if (!again.ok() || TensorText(*again) != TensorText(*tensor))
        std::abort();
    }
    for (const Region& region : operation.regions)
      CheckTensors(region.operations);
  }
}

void CheckStableHlo(const Module& module) {
  const absl::StatusOr<Graph> graph = stablehlo::GraphOf(module);
  if (graph.ok() && !Verify(*graph).ok()) std::abort();
}

void CheckTosa(const Module& module) {
  const absl::StatusOr<Graph> graph = tosa::GraphOf(module);
  if (graph.ok() && !(Verify(*graph).ok() && tosa::TextOf(*graph).ok()))
    std::abort();
}

void CheckSyntax(const std::string& input) {
  const absl::StatusOr<Module> module = ParseGenericForm(input, "input");
  if (!module.ok()) return;
  CheckTensors(module->operations);
  CheckStableHlo(*module);
  CheckTosa(*module);
  const std::string text = ModuleText(module->operations);
  const absl::StatusOr<Module> again = ParseGenericForm(text, "printed");
  // The module that is printed around it nests one level deeper.
  if (again.ok() ? ModuleText(again->operations) != text
                 : !absl::IsResourceExhausted(again.status()))
    std::abort();
}

}  // namespace
}  // namespace misfold::mlir

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  misfold::mlir::CheckSyntax(std::string(misfold::AsText(data, size)));
  return 0;
}
