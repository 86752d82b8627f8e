// Kept for programs written against release 0.1. Use dialects/mlir/stablehlo.

#ifndef MISFOLD_RETIRED_STABLEHLO_TEXT_H_
#define MISFOLD_RETIRED_STABLEHLO_TEXT_H_

#include <string>

#include "ir/graph.h"

namespace misfold {

std::string PrintStableHlo(const Graph& graph);
std::string MlirType(const Shape& shape);
std::string MlirLiteral(const Tensor& tensor);
absl::string_view MlirDialect(const Node& node);
std::string StableHloName(const Node& node);
// The attribute dictionary, without its braces.
std::string StableHloAttributes(const Node& node);

}  // namespace misfold

#endif  // MISFOLD_RETIRED_STABLEHLO_TEXT_H_
