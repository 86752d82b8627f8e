// The flag that makes an MLIR tool run the pass that a finding blames.

#ifndef MISFOLD_EXPORT_PASS_FLAG_H_
#define MISFOLD_EXPORT_PASS_FLAG_H_

#include <optional>
#include <string>

#include "findings/finding.h"

namespace misfold {

// Nothing unless the stage is known to be a pass. It comes from a stored file,
// and other flags of these tools write files and load code.
std::optional<std::string> PassFlagOf(const Finding& finding);

}  // namespace misfold

#endif  // MISFOLD_EXPORT_PASS_FLAG_H_
