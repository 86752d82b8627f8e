// A *motif* is a subgraph that real models contain, with small sizes: a
// normalization written out in elementary ops, or an attention block. Random
// generation never builds one.

#ifndef MISFOLD_SEARCH_MOTIFS_H_
#define MISFOLD_SEARCH_MOTIFS_H_

#include <vector>

#include "absl/status/statusor.h"
#include "ir/dialect.h"
#include "support/files.h"
#include "targets/embedded.h"

namespace misfold {

// The files of corpus/, which are compiled into the program.
absl::Span<const EmbeddedFile> EmbeddedMotifs();

// The embedded motifs of this dialect, each as a graph or as the error from
// reading it.
std::vector<absl::StatusOr<Graph>> BuiltInMotifs(const Dialect& dialect);

// Returns the graph itself if it is small. Otherwise cuts it into pieces of up
// to 40 ops with smaller sizes, and keeps one piece of each structure.
std::vector<Graph> MotifsOf(const Graph& model);
absl::StatusOr<std::vector<Graph>> MotifsOfFile(const Path& path);

}  // namespace misfold

#endif  // MISFOLD_SEARCH_MOTIFS_H_
