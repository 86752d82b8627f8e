// A *motif* is a subgraph that real models hold, with small sizes: a
// spelled-out normalization, an attention block. Chance never assembles these.

#ifndef MISFOLD_CAMPAIGN_MOTIFS_H_
#define MISFOLD_CAMPAIGN_MOTIFS_H_

#include <vector>

#include "absl/status/statusor.h"
#include "ir/dialect.h"
#include "support/files.h"
#include "targets/embedded.h"

namespace misfold {

// The files of corpus/, which are compiled into the program.
absl::Span<const EmbeddedFile> EmbeddedMotifs();

// Those of them that are in this dialect. Each is read or gives its error.
std::vector<absl::StatusOr<Graph>> BuiltInMotifs(const Dialect& dialect);

// The graph itself if it is small. Otherwise pieces of up to 40 ops, each
// structure once, with their sizes shrunk.
std::vector<Graph> MotifsOf(const Graph& model);
absl::StatusOr<std::vector<Graph>> MotifsOfFile(const Path& path);

}  // namespace misfold

#endif  // MISFOLD_CAMPAIGN_MOTIFS_H_
