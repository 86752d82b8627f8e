// A finding as a script that needs only PyTorch.

#ifndef MISFOLD_DIALECTS_ATEN_EXPORTS_SCRIPT_H_
#define MISFOLD_DIALECTS_ATEN_EXPORTS_SCRIPT_H_

#include "export/reproducer.h"

namespace misfold {

absl::StatusOr<Exported> ExportTorchScript(const Reproducer& reproducer);

}  // namespace misfold

#endif  // MISFOLD_DIALECTS_ATEN_EXPORTS_SCRIPT_H_
