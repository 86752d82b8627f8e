// How StableHLO spells the core ops and their fields. The reader and the writer
// share one table.

#ifndef MISFOLD_DIALECTS_MLIR_STABLEHLO_SPELLING_H_
#define MISFOLD_DIALECTS_MLIR_STABLEHLO_SPELLING_H_

#include "dialects/mlir/syntax.h"
#include "ir/op.h"

namespace misfold::stablehlo {

// Such as "stablehlo.dot_general". What StableHLO lacks is in its companion
// dialect, as "chlo.erf" is.
std::string OperationName(const Op& op);
// The core op that an operation of this name is, or null.
const Op* CoreOpNamed(absl::string_view name);

// In the order of their names, as MLIR prints them.
std::vector<mlir::Attribute> WriteFields(const Node& node);

// The compare_type that follows from the type. It is optional, but front ends
// write it, and some patterns match only if it is there.
mlir::Attribute UsualCompareType(const mlir::Type& operand);
// Sets the fields of a node that has its op. `rank` is that of its first
// operand.
absl::Status ReadFields(const mlir::Operation& operation, int rank, Node& node);

// The integers of an attribute that the operation must have.
absl::StatusOr<Ints> RequiredIntegers(const mlir::Operation& operation,
                                      absl::string_view key);

}  // namespace misfold::stablehlo

#endif  // MISFOLD_DIALECTS_MLIR_STABLEHLO_SPELLING_H_
