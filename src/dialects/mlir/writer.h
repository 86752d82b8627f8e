// Prints the syntax tree in MLIR's generic form.

#ifndef MISFOLD_DIALECTS_MLIR_WRITER_H_
#define MISFOLD_DIALECTS_MLIR_WRITER_H_

#include "absl/types/span.h"
#include "dialects/mlir/syntax.h"

namespace misfold::mlir {

std::string TypeText(const Type& type);
std::string AttributeText(const Attribute& attribute);

// A builtin.module of these operations, laid out and numbered much as
// `mlir-opt --mlir-print-op-generic` does it. Within a function, no two
// definitions may share an id.
std::string ModuleText(absl::Span<const Operation> operations,
                       const std::vector<Attribute>& attributes = {});

}  // namespace misfold::mlir

#endif  // MISFOLD_DIALECTS_MLIR_WRITER_H_
