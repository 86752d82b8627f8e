// How StableHLO spells types, literals, and each op's name and attributes.

#ifndef MISFOLD_DIALECTS_HLO_EXPORTS_STABLEHLO_ATTRIBUTES_H_
#define MISFOLD_DIALECTS_HLO_EXPORTS_STABLEHLO_ATTRIBUTES_H_

#include <string>

#include "ir/graph.h"

namespace misfold {

std::string MlirType(const Shape& shape);
std::string MlirLiteral(const Tensor& tensor);
// An op that StableHLO lacks comes from its companion dialect, CHLO.
absl::string_view MlirDialect(const Node& node);
std::string StableHloName(const Node& node);
// The attribute dictionary, without its braces; empty for an op without
// attributes.
std::string StableHloAttributes(const Node& node);

}  // namespace misfold

#endif  // MISFOLD_DIALECTS_HLO_EXPORTS_STABLEHLO_ATTRIBUTES_H_
