// A corpus on disk: the user's graphs, which are only read, and beside them the
// seeds that campaigns added ("grown" seeds).

#ifndef MISFOLD_SEARCH_CORPUS_FOLDER_H_
#define MISFOLD_SEARCH_CORPUS_FOLDER_H_

#include <memory>
#include <vector>

#include "absl/status/statusor.h"
#include "findings/store.h"
#include "gen/generator.h"
#include "ir/graph.h"
#include "support/files.h"
#include "targets/target.h"

namespace misfold {

struct Seed {
  Graph graph;
  // The target's options under which the graph was rewritten.
  Options options;
};

struct StoredSeed {
  Path path;
  Seed seed;
};

struct GrownSeed {
  // A hash of the kind of rewrite. It names the seed's file, so campaigns that
  // share a folder store each kind once.
  uint64_t rewrite;
  std::shared_ptr<const Seed> seed;
};

inline constexpr size_t kMostGrownSeeds = 4096;
inline constexpr size_t kMostUserSeeds = 4096;

// Large graphs are cut into small pieces. A file that cannot be read is left
// out, with a warning.
std::vector<StoredSeed> ReadCorpus(const Path& folder, const Warn& warn);

// The paths of the user's own files among `seeds`, without repeats and up to a
// limit.
std::vector<Path> UsersFiles(const std::vector<StoredSeed>& seeds);

// Warns of each of the user's files that is not used, because `generator`
// admits none of its pieces.
void WarnOfUnsuitedFiles(const std::vector<StoredSeed>& seeds,
                         const Generator& generator, const Warn& warn);

// Saves the seeds. Beyond kMostGrownSeeds, the oldest are removed.
absl::Status AddToCorpus(const Path& folder,
                         const std::vector<GrownSeed>& seeds);

struct Minimized {
  int64_t before = 0;
  int64_t after = 0;
};

// Of the grown seeds that `target` takes, keeps the smallest for each rewrite
// that it still makes. Damaged seeds are removed too.
absl::StatusOr<Minimized> MinimizeCorpus(const Path& folder, Target& target,
                                         const Options& overrides,
                                         const Warn& warn);

// Takes its options from each seed that has one which the target does not
// declare, and the user has not `given`.
void DropUndeclaredOptions(const TargetInfo& target, const Options& given,
                           const Warn& warn, std::vector<StoredSeed>& seeds);

}  // namespace misfold

#endif  // MISFOLD_SEARCH_CORPUS_FOLDER_H_
