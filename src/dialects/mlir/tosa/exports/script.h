// A TOSA finding as a Python script that needs only mlir-opt and mlir-runner.

#ifndef MISFOLD_DIALECTS_MLIR_TOSA_EXPORTS_SCRIPT_H_
#define MISFOLD_DIALECTS_MLIR_TOSA_EXPORTS_SCRIPT_H_

#include "export/reproducer.h"

namespace misfold {

absl::StatusOr<Exported> ExportTosaScript(const Reproducer& reproducer);

}  // namespace misfold

#endif  // MISFOLD_DIALECTS_MLIR_TOSA_EXPORTS_SCRIPT_H_
