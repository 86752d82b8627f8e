// Reproducers for XLA's maintainers. A finding of any dialect is lowered first.

#ifndef MISFOLD_DIALECTS_HLO_EXPORTS_EXPORTS_H_
#define MISFOLD_DIALECTS_HLO_EXPORTS_EXPORTS_H_

#include "export/reproducer.h"

namespace misfold {

// Why XLA's pipeline, as JAX and run_hlo_module run it, may not show the bug.
std::string PipelineCaveat(const Finding& finding);

absl::StatusOr<Exported> ExportHlo(const Reproducer& reproducer);
absl::StatusOr<Exported> ExportStableHlo(const Reproducer& reproducer);
absl::StatusOr<Exported> ExportJax(const Reproducer& reproducer);
absl::StatusOr<Exported> ExportGtest(const Reproducer& reproducer);

}  // namespace misfold

#endif  // MISFOLD_DIALECTS_HLO_EXPORTS_EXPORTS_H_
