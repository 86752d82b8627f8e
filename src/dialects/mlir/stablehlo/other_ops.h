// The ops of StableHLO and CHLO that are no core op, and those of MLIR's own
// dialects that StableHLO's passes leave behind.

#ifndef MISFOLD_DIALECTS_MLIR_STABLEHLO_OTHER_OPS_H_
#define MISFOLD_DIALECTS_MLIR_STABLEHLO_OTHER_OPS_H_

#include "dialects/mlir/syntax.h"
#include "ops/kit/value.h"

namespace misfold::stablehlo {

// An op with one result. Its operands are arrays.
struct OtherOp {
  struct Use {
    const mlir::Operation& operation;
    std::vector<kit::Value> in;
    Shape result;
  };

  absl::string_view name;
  // Any further ones hold sizes, which the result's type states too.
  size_t operands = 1;
  absl::StatusOr<kit::Value> (*lower)(const Use&) = nullptr;
};

// Null if there is none. It goes before a core op of the same name.
const OtherOp* FindOtherOp(const mlir::Operation& operation);

}  // namespace misfold::stablehlo

#endif  // MISFOLD_DIALECTS_MLIR_STABLEHLO_OTHER_OPS_H_
