// A *motif* is a small, correct graph that the search starts from. It is a
// subgraph of a real model, such as an attention block, or was written to make
// one rewrite rule fire. Random generation seldom builds either.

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

// Both corpus/models and corpus/rules, the first alone, or neither.
enum class MotifSet { kAll, kModels, kNone };

// The embedded motifs of this dialect, each as a graph or as the error from
// reading it. Their order does not depend on which of the two folders has them.
std::vector<absl::StatusOr<Graph>> BuiltInMotifs(const Dialect& dialect,
                                                 MotifSet set = MotifSet::kAll);

// Returns the graph itself if it is small. Otherwise cuts it into pieces of up
// to 40 ops with smaller sizes, and keeps one piece of each structure.
std::vector<Graph> MotifsOf(const Graph& model);
absl::StatusOr<std::vector<Graph>> MotifsOfFile(const Path& path);

// Each op together with one that it reads, as a graph of their own.
std::vector<Graph> PairsOf(const Graph& graph);

}  // namespace misfold

#endif  // MISFOLD_SEARCH_MOTIFS_H_
