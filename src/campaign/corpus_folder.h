// A corpus on disk: the user's graphs, which are only read, and beside them the
// seeds that campaigns grew.

#ifndef MISFOLD_CAMPAIGN_CORPUS_FOLDER_H_
#define MISFOLD_CAMPAIGN_CORPUS_FOLDER_H_

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "gen/generator.h"
#include "ir/graph.h"
#include "support/files.h"
#include "targets/target.h"

namespace misfold {

struct Seed {
  Graph graph;
  // Those under which it showed its rewrite.
  Options options;
};

struct StoredSeed {
  Path path;
  Seed seed;
};

struct GrownSeed {
  // Names its file, so that campaigns which share a folder store a rewrite
  // once.
  uint64_t rewrite;
  std::shared_ptr<const Seed> seed;
};

inline constexpr size_t kMostGrownSeeds = 4096;
inline constexpr size_t kMostUserSeeds = 4096;

using Warn = std::function<void(const std::string&)>;

// Large graphs are cut into small pieces. A file that cannot be read is left
// out, with a warning.
std::vector<StoredSeed> ReadCorpus(const Path& folder, const Warn& warn);

// The user's own files among them, each once, up to a limit.
std::vector<Path> UsersFiles(const std::vector<StoredSeed>& seeds);

// Names the user's files of which `generator` admits no piece.
void WarnOfUnsuitedFiles(const std::vector<StoredSeed>& seeds,
                         const Generator& generator, const Warn& warn);

// Beyond kMostGrownSeeds, the oldest go.
absl::Status AddToCorpus(const Path& folder,
                         const std::vector<GrownSeed>& seeds);

struct Minimized {
  int64_t before = 0;
  int64_t after = 0;
};

// Of the grown seeds that `target` takes, keeps the smallest for each rewrite
// that it still makes. Damaged ones go too.
absl::StatusOr<Minimized> MinimizeCorpus(const Path& folder, Target& target,
                                         const Options& overrides,
                                         const Warn& warn);

}  // namespace misfold

#endif  // MISFOLD_CAMPAIGN_CORPUS_FOLDER_H_
