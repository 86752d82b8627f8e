// Makes a graph of core ops from a StableHLO module.

#ifndef MISFOLD_DIALECTS_MLIR_STABLEHLO_READER_H_
#define MISFOLD_DIALECTS_MLIR_STABLEHLO_READER_H_

#include "dialects/mlir/syntax.h"
#include "ir/graph.h"

namespace misfold::stablehlo {

// The op of a scatter whose windows can be partly out of bounds.
inline constexpr absl::string_view kScatterByElement = "stablehlo.scatter";

// The graph of the module's entry function. Several results become a tuple.
absl::StatusOr<Graph> GraphOf(const mlir::Module& module);

}  // namespace misfold::stablehlo

#endif  // MISFOLD_DIALECTS_MLIR_STABLEHLO_READER_H_
