// Has an installed `opt` tool print MLIR in generic form. The custom syntax of
// ops changes between versions, so misfold leaves it to them.

#ifndef MISFOLD_DIALECTS_MLIR_OPT_TOOL_H_
#define MISFOLD_DIALECTS_MLIR_OPT_TOOL_H_

#include <string>

#include "absl/status/statusor.h"

namespace misfold::mlir {

// Uses $MISFOLD_MLIR_OPT if that is set. Otherwise it tries, until one takes
// the text: the file `opt` that `misfold setup` leaves in a target's folder,
// newest first, and then mlir-opt, iree-opt and stablehlo-opt on PATH.
//
// Returns Unimplemented if no tool knows the text's dialect, and otherwise the
// error of the first tool that does. `name` is for messages.
absl::StatusOr<std::string> PrintGenericForm(absl::string_view text,
                                             absl::string_view name);

}  // namespace misfold::mlir

#endif  // MISFOLD_DIALECTS_MLIR_OPT_TOOL_H_
