// What a function of an MLIR file has besides its graph.

#ifndef MISFOLD_DIALECTS_MLIR_DIRECTIVES_H_
#define MISFOLD_DIALECTS_MLIR_DIRECTIVES_H_

#include "dialects/mlir/syntax.h"
#include "ir/graph.h"

namespace misfold::mlir {

struct Leftovers {
  std::vector<Directive> directives;
  // Targets are sent functions, and not the module around them.
  bool has_hint_on_module = false;
};

// Call it after a reader has made a graph of the entry function. Each attribute
// that the reader did not look at is dropped, becomes a directive, or makes the
// result Unimplemented. `reads_placement` says whether that reader knows of
// shardings and donated inputs.
absl::StatusOr<Leftovers> LeftoversOf(const Module& module,
                                      bool reads_placement);

}  // namespace misfold::mlir

#endif  // MISFOLD_DIALECTS_MLIR_DIRECTIVES_H_
