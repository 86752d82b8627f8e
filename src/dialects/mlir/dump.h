// What an MLIR tool prints under --mlir-print-ir-after-all, or -before-all. Any
// other file that is split by "// -----" is taken for versions of one program.

#ifndef MISFOLD_DIALECTS_MLIR_DUMP_H_
#define MISFOLD_DIALECTS_MLIR_DUMP_H_

#include "ir/dialect.h"

namespace misfold::mlir {

// See Dialect::read_dump.
std::vector<DumpedPass> PassesOfDump(const GraphBytes& dump);

}  // namespace misfold::mlir

#endif  // MISFOLD_DIALECTS_MLIR_DUMP_H_
