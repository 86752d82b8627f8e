// ONNX's random ops. ops/draws.h says how they get their values.

#ifndef MISFOLD_DIALECTS_ONNX_RANDOM_H_
#define MISFOLD_DIALECTS_ONNX_RANDOM_H_

#include <vector>

#include "ir/op.h"

namespace misfold {

std::vector<Op> OnnxRandomOps();

// A *draw* is a node of a random op. A draw in a rewritten graph can only
// correspond to one of the same kind in the original.
using DrawKind = std::pair<bool, int64_t>;
DrawKind KindOfDraw(const Node& node);

// Gives each draw of `rewritten` the number of its partner in `original`. Among
// several of a kind, the partners are those that make the outputs agree best.
absl::Status MatchDraws(const Graph& original, Graph& rewritten);

}  // namespace misfold

#endif  // MISFOLD_DIALECTS_ONNX_RANDOM_H_
