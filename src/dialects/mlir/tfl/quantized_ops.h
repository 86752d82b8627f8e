// The quantized form of an op is one node on real values. Its fields hold the
// grids of its operands and its result, so that no edit can leave a part of it
// in floats.

#ifndef MISFOLD_DIALECTS_MLIR_TFL_QUANTIZED_OPS_H_
#define MISFOLD_DIALECTS_MLIR_TFL_QUANTIZED_OPS_H_

#include "dialects/mlir/tfl/definition.h"
#include "dialects/mlir/tfl/grid.h"

namespace misfold::tfl {

// Puts real values on a grid.
inline constexpr absl::string_view kQuantize = "tfl.quantize";
// The same, for the result of an op that has no quantized form here.
inline constexpr absl::string_view kQuantizeResult = "tfl.quantize.result";
// A quantized input or output of a model is its steps. These two convert them.
inline constexpr absl::string_view kFromSteps = "tfl.dequantize";
inline constexpr absl::string_view kToSteps = "tfl.quantize.steps";

// Set on an op that is written in floats, between quantize and dequantize ops.
// That is how training and calibration hand a model to the converter.
inline constexpr absl::string_view kAnnotated = "annotated";

std::vector<AttributeSchema> QuantizationFields(const Definition& definition);
bool IsQuantizationField(absl::string_view name);
bool IsQuantized(const Node& node);

// For a valid quantized node: one grid for each operand, and then the result's.
// An operand that is no float, such as an index, has none.
using Grids = std::vector<std::optional<Grid>>;
Grids GridsOf(const Node& node, OperandShapes in);
// Sets the fields so that GridsOf gives these. False if they cannot hold them.
bool TrySetGrids(const Grids& grids, OperandShapes in, Node& node);

// For the four ops above.
Grid GridOf(const Node& node);
Node NodeWithGrid(const Op& op, NodeId operand, const Grid& grid);

Lowered LowerMaybeQuantized(const Site& in, decltype(Schema::lower) in_floats);
void RefitQuantization(Node& node, OperandShapes in);
// Gives the node a quantized form, mostly if its operands have one.
void MaybeQuantize(Recipe& r);

}  // namespace misfold::tfl

#endif  // MISFOLD_DIALECTS_MLIR_TFL_QUANTIZED_OPS_H_
