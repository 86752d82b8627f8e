#ifndef MISFOLD_DIALECTS_MLIR_STABLEHLO_EXPORTS_IREE_H_
#define MISFOLD_DIALECTS_MLIR_STABLEHLO_EXPORTS_IREE_H_

#include "export/reproducer.h"

namespace misfold {

// A Python script that compiles and runs the graph with IREE's own commands.
absl::StatusOr<Exported> ExportIree(const Reproducer& reproducer);

}  // namespace misfold

#endif  // MISFOLD_DIALECTS_MLIR_STABLEHLO_EXPORTS_IREE_H_
