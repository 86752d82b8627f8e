#include "search/corpus.h"

#include <utility>

namespace misfold {

void Corpus::Load(std::vector<StoredSeed> seeds, int number, int count) {
  const std::lock_guard lock(mutex_);
  for (StoredSeed& stored : seeds) {
    auto seed = std::make_shared<const Seed>(std::move(stored.seed));
    if (std::cmp_equal(Fingerprint(seed->graph) % count, number % count))
      untried_.push_back(seed);
    loaded_.push_back(std::move(seed));
  }
}

std::shared_ptr<const Seed> Corpus::TakeUntried() {
  const std::lock_guard lock(mutex_);
  if (untried_.empty()) return nullptr;
  std::shared_ptr<const Seed> seed = std::move(untried_.back());
  untried_.pop_back();
  return seed;
}

std::shared_ptr<const Seed> Corpus::Pick(Random& random) const {
  const std::lock_guard lock(mutex_);
  const Pool& pool =
      !merges_.sites.empty() && random.Percent(75) ? merges_ : others_;
  if (!loaded_.empty() && (pool.sites.empty() || random.Percent(25)))
    return random.Pick(loaded_);
  if (pool.sites.empty()) return nullptr;
  // Ops that merge with many kinds of attribute have many conditions to get
  // wrong, so a merge's share grows with its seeds.
  const bool by_size = &pool == &merges_ && random.Percent(80);
  while (true) {
    const Seeds& site = random.Pick(pool.sites);
    if (!by_size || random.Below(kMostSeedsOfSite) < std::ssize(site))
      return random.Pick(site);
  }
}

void Corpus::Offer(const Graph& graph, const Options& options,
                   const Feature& feature) {
  const std::lock_guard lock(mutex_);
  if (!features_.insert(feature.rewrite).second) return;
  Pool& pool = feature.merges ? merges_ : others_;
  const auto [index, is_new] =
      pool.index_of_site.emplace(feature.site, pool.sites.size());
  Seeds& seeds = is_new ? pool.sites.emplace_back() : pool.sites[index->second];
  auto& slot = seeds.size() < kMostSeedsOfSite
                   ? seeds.emplace_back()
                   : seeds[feature.rewrite % kMostSeedsOfSite];
  slot = std::make_shared<const Seed>(Seed{graph, options});
  unsaved_.push_back({feature.rewrite, slot});
}

std::vector<GrownSeed> Corpus::TakeUnsaved() {
  const std::lock_guard lock(mutex_);
  return std::exchange(unsaved_, {});
}

}  // namespace misfold
