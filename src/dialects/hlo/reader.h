// Parses HLO text.

#ifndef MISFOLD_DIALECTS_HLO_READER_H_
#define MISFOLD_DIALECTS_HLO_READER_H_

#include "ir/graph.h"
#include "support/files.h"

namespace misfold {

// Reads and verifies a module, and gives its entry computation. Errors start
// with NAME:LINE:COLUMN. Their code is Unimplemented for HLO that misfold
// lacks, and ResourceExhausted beyond a limit. A partitioned module takes the
// sizes of its whole arrays from `original`, if that is not null.
absl::StatusOr<Graph> ParseHlo(absl::string_view text,
                               absl::string_view name = "graph",
                               const Graph* original = nullptr);

bool IsStableHlo(absl::string_view text);

}  // namespace misfold

#endif  // MISFOLD_DIALECTS_HLO_READER_H_
