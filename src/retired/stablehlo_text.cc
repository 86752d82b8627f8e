#include "retired/stablehlo_text.h"

#include "dialects/mlir/stablehlo/spelling.h"
#include "dialects/mlir/stablehlo/writer.h"
#include "dialects/mlir/values.h"
#include "dialects/mlir/writer.h"

namespace misfold {

std::string PrintStableHlo(const Graph& graph) {
  return stablehlo::ModuleOf(graph);
}

std::string MlirType(const Shape& shape) {
  return mlir::TypeText(mlir::TypeOf(shape));
}

std::string MlirLiteral(const Tensor& tensor) {
  return mlir::AttributeText(mlir::DenseAttribute("", tensor));
}

absl::string_view MlirDialect(const Node& node) {
  return stablehlo::OperationName(*node.op).starts_with("chlo.") ? "chlo"
                                                                 : "stablehlo";
}

std::string StableHloName(const Node& node) {
  return stablehlo::OperationName(*node.op).substr(MlirDialect(node).size() +
                                                   1);
}

std::string StableHloAttributes(const Node& node) {
  const std::string text =
      mlir::AttributeText({.kind = mlir::Attribute::Kind::kDictionary,
                           .items = stablehlo::WriteFields(node)});
  return text.substr(1, text.size() - 2);
}

}  // namespace misfold
