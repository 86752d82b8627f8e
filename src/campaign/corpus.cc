#include "campaign/corpus.h"

#include "findings/case_file.h"
#include "hlo/reader.h"
#include "ir/edit.h"
#include "reduce/pieces.h"
#include "support/status.h"

namespace misfold {

absl::Status Corpus::Load(const Path& folder,
                          const std::function<void(const std::string&)>& warn) {
  MISFOLD_REQUIRE(IsFolder(folder), "there is no corpus folder ",
                  folder.string());
  const std::lock_guard lock(mutex_);
  absl::flat_hash_set<uint64_t> loaded;
  for (const Path& entry : ListFolder(folder)) {
    const Path path = IsFolder(entry) ? entry / "case.hlo" : entry;
    if (!Exists(path) || path.extension() == ".json" ||
        path.extension() == ".md")
      continue;
    const absl::StatusOr<std::string> text = ReadFile(path);
    const absl::StatusOr<Graph> graph =
        text.ok() ? ParseHlo(*text, path.string()) : text.status();
    if (!graph.ok()) {
      warn(absl::StrCat(graph.status().message(),
                        "; this corpus file is left out"));
      continue;
    }
    for (Graph& piece : SmallPieces(*graph)) {
      if (seeds_.size() >= kMostSeeds ||
          !loaded.insert(Fingerprint(piece)).second)
        continue;
      seeds_.push_back(std::make_shared<const Seed>(
          Seed{std::move(piece), OptionsInComment(*text)}));
    }
  }
  untried_ = seeds_.size();
  return absl::OkStatus();
}

std::shared_ptr<const Seed> Corpus::TakeUntried() {
  const std::lock_guard lock(mutex_);
  return untried_ == 0 ? nullptr : seeds_[--untried_];
}

std::shared_ptr<const Seed> Corpus::Pick(Random& random) const {
  const std::lock_guard lock(mutex_);
  return seeds_.empty() ? nullptr : random.Pick(seeds_);
}

void Corpus::Offer(const Graph& graph, const Options& options,
                   const Features& features) {
  const std::lock_guard lock(mutex_);
  uint64_t novelty = 0;
  for (uint64_t feature : features) {
    if (features_.insert(feature).second) novelty = feature;
  }
  if (novelty == 0) return;
  auto seed = std::make_shared<const Seed>(Seed{graph, options});
  if (seeds_.size() < kMostSeeds) {
    seeds_.push_back(std::move(seed));
  } else {
    seeds_[novelty % kMostSeeds] = std::move(seed);
  }
}

size_t Corpus::size() const {
  const std::lock_guard lock(mutex_);
  return seeds_.size();
}

}  // namespace misfold
