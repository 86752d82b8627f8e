#ifndef MISFOLD_DIALECTS_MLIR_STABLEHLO_EXPORTS_IREE_H_
#define MISFOLD_DIALECTS_MLIR_STABLEHLO_EXPORTS_IREE_H_

#include "export/reproducer.h"

namespace misfold {

// As the target compiles for the CPU.
inline constexpr absl::string_view kIreeCompileFlags =
    "--iree-hal-target-device=local "
    "--iree-hal-local-target-device-backends=llvm-cpu "
    "--iree-llvmcpu-target-cpu=generic --iree-input-demote-f64-to-f32=false";

// A Python script that compiles and runs the graph with IREE's own commands.
absl::StatusOr<Exported> ExportIree(const Reproducer& reproducer);

}  // namespace misfold

#endif  // MISFOLD_DIALECTS_MLIR_STABLEHLO_EXPORTS_IREE_H_
