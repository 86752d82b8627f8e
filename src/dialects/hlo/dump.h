// The folder that XLA fills under --xla_dump_to and --xla_dump_hlo_pass_re.

#ifndef MISFOLD_DIALECTS_HLO_DUMP_H_
#define MISFOLD_DIALECTS_HLO_DUMP_H_

#include "ir/dialect.h"

namespace misfold {

// See Dialect::read_dump.
std::vector<DumpedPass> PassesOfXlaDump(const GraphBytes& dump);

}  // namespace misfold

#endif  // MISFOLD_DIALECTS_HLO_DUMP_H_
