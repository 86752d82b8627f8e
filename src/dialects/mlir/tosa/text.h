// TOSA graphs as MLIR, and back.

#ifndef MISFOLD_DIALECTS_MLIR_TOSA_TEXT_H_
#define MISFOLD_DIALECTS_MLIR_TOSA_TEXT_H_

#include "dialects/mlir/syntax.h"
#include "ir/op.h"

namespace misfold::tosa {

// Of the module's entry function.
absl::StatusOr<Graph> GraphOf(const mlir::Module& module);

// A module in generic form with the function @main, as LLVM spells it from
// version 22 on.
absl::StatusOr<std::string> TextOf(const Graph& graph);

// The same text for LLVM 21, where enumerations are strings.
std::string WithEnumsAsStrings(absl::string_view text);

}  // namespace misfold::tosa

#endif  // MISFOLD_DIALECTS_MLIR_TOSA_TEXT_H_
