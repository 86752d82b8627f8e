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
  absl::flat_hash_set<uint64_t> seen;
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
      if (loaded_.size() >= kMostLoadedSeeds ||
          !seen.insert(Fingerprint(piece)).second)
        continue;
      loaded_.push_back(std::make_shared<const Seed>(
          Seed{std::move(piece), OptionsInComment(*text)}));
    }
  }
  untried_ = loaded_.size();
  return absl::OkStatus();
}

std::shared_ptr<const Seed> Corpus::TakeUntried() {
  const std::lock_guard lock(mutex_);
  return untried_ == 0 ? nullptr : loaded_[--untried_];
}

std::shared_ptr<const Seed> Corpus::Pick(Random& random) const {
  const std::lock_guard lock(mutex_);
  const Pool& pool =
      !merges_.sites.empty() && random.Percent(65) ? merges_ : others_;
  if (!loaded_.empty() && (pool.sites.empty() || random.Percent(25)))
    return random.Pick(loaded_);
  return pool.sites.empty() ? nullptr : random.Pick(random.Pick(pool.sites));
}

void Corpus::Offer(const Graph& graph, const Options& options,
                   const Features& features) {
  const std::lock_guard lock(mutex_);
  for (const Feature& feature : features) {
    if (!features_.insert(feature.rewrite).second) continue;
    Pool& pool = feature.merges ? merges_ : others_;
    const auto [index, is_new] =
        pool.index_of_site.emplace(feature.site, pool.sites.size());
    Seeds& seeds =
        is_new ? pool.sites.emplace_back() : pool.sites[index->second];
    auto& slot = seeds.size() < kMostSeedsOfSite
                     ? seeds.emplace_back()
                     : seeds[feature.rewrite % kMostSeedsOfSite];
    slot = std::make_shared<const Seed>(Seed{graph, options});
  }
}

}  // namespace misfold
