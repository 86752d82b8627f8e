// A finding as a test for LLVM's lit and FileCheck.

#ifndef MISFOLD_DIALECTS_MLIR_EXPORTS_LIT_H_
#define MISFOLD_DIALECTS_MLIR_EXPORTS_LIT_H_

#include "export/reproducer.h"

namespace misfold {

absl::StatusOr<Exported> ExportLit(const Reproducer& reproducer);

}  // namespace misfold

#endif  // MISFOLD_DIALECTS_MLIR_EXPORTS_LIT_H_
