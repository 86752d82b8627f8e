// Graphs of LiteRT's ops as MLIR, and back.

#ifndef MISFOLD_DIALECTS_MLIR_TFL_TEXT_H_
#define MISFOLD_DIALECTS_MLIR_TFL_TEXT_H_

#include "dialects/mlir/syntax.h"
#include "ir/op.h"

namespace misfold::tfl {

// Of the module's entry function. Ops of StableHLO may stand among its ops, as
// they do halfway through the converter.
absl::StatusOr<Graph> GraphOf(const mlir::Module& module);

// Quantizing a model may turn its float inputs and outputs into steps, which
// its callers then convert. This puts those conversions into the graph.
Graph WithFloatsAsIn(const Graph& original, Graph graph);

// A module in generic form with the function @main. A graph of another dialect,
// or with ops that `tfl` cannot spell, is lowered to StableHLO.
absl::StatusOr<std::string> TextOf(const Graph& graph);

}  // namespace misfold::tfl

#endif  // MISFOLD_DIALECTS_MLIR_TFL_TEXT_H_
