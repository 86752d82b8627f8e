// Reads MLIR text.

#ifndef MISFOLD_DIALECTS_MLIR_READER_H_
#define MISFOLD_DIALECTS_MLIR_READER_H_

#include "dialects/mlir/syntax.h"

namespace misfold::mlir {

// Reads the generic form. `module`, `func.func` and `return` may have their
// custom syntax, which is the same in every version. Any other op in custom
// syntax gives an error for which IsCustomSyntax holds.
//
// Locations are dropped, aliases are expanded, and a dense_resource whose data
// is in the file becomes a dense attribute. Each use of a value follows its
// definition, and has its type.
absl::StatusOr<Module> ParseGenericForm(std::string text, std::string name);
bool IsCustomSyntax(const absl::Status& status);

// As ParseGenericForm, but has an installed tool translate custom syntax (see
// opt_tool.h). If there is none, the error is Unimplemented.
absl::StatusOr<Module> ReadModule(std::string text, std::string name);

bool IsBytecode(absl::string_view bytes);

// Whether the text has an op of a dialect such as "tosa", in any syntax.
// Dialects share the extension .mlir, and this tells their files apart.
bool HasOpsOf(absl::string_view dialect, absl::string_view text);

}  // namespace misfold::mlir

#endif  // MISFOLD_DIALECTS_MLIR_READER_H_
