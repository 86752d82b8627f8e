#include "search/near_miss_search.h"

#include "gen/mutator.h"
#include "search/motifs.h"

namespace misfold {
namespace {

// Puts one change of each kind at the back, where the search takes them from,
// then a second of each, and so on. A kind with one change, such as a swap,
// would otherwise wait behind the many values of each constant.
void AlternateKinds(std::vector<Change>& changes) {
  std::map<ChangeKey, int> seen;
  std::vector<std::vector<Change>> rounds;
  for (Change& change : changes) {
    const size_t round = seen[change.key]++;
    if (round == rounds.size()) rounds.emplace_back();
    rounds[round].push_back(std::move(change));
  }
  changes.clear();
  for (auto round = rounds.rbegin(); round != rounds.rend(); ++round)
    absl::c_move(*round, std::back_inserter(changes));
}

}  // namespace

void NearMissSearch::AddMotifs(absl::Span<const Graph> motifs) {
  for (const Graph& motif : motifs) {
    if (generator_.Admits(motif)) untried_.push_back({{motif}, kMotif});
  }
  random_.Shuffle(untried_);
}

void NearMissSearch::AddMotifs(absl::Span<const Graph> motifs,
                               const Options& options) {
  for (const Graph& motif : motifs) {
    if (generator_.Admits(motif))
      untried_.push_back({{motif, options}, kUnderOptions});
  }
}

std::optional<Graph> NearMissSearch::NextSingle(Walk& walk) {
  if (!walk.pairs.empty()) {
    Graph pair = std::move(walk.pairs.back());
    walk.pairs.pop_back();
    return pair;
  }
  if (!walk.singles) {
    walk.singles.emplace();
    int number = 0;
    for (Change& change : SingleChanges(walk.root.graph)) {
      if (number++ % share_.count == share_.number % share_.count)
        walk.singles->push_back(std::move(change));
    }
    random_.Shuffle(*walk.singles);
    AlternateKinds(*walk.singles);
  }
  while (!walk.singles->empty()) {
    std::optional<Graph> graph = Changed(walk.root.graph, walk.singles->back());
    walk.singles->pop_back();
    if (graph) return graph;
  }
  return std::nullopt;
}

std::optional<Graph> NearMissSearch::NextFurther(const Walk& walk) {
  const Graph& start = walk.frontier.empty() || random_.Percent(10)
                           ? walk.root.graph
                           : random_.Pick(walk.frontier);
  // Among random ops, or joined to another motif.
  if (random_.Percent(25)) return Mutate(generator_, start, random_);
  if (random_.Percent(15))
    return Cross(generator_, random_.Pick(walks_).root.graph, start, random_);
  const std::vector<Change> changes = SingleChanges(start);
  constexpr int kAttempts = 6;
  std::optional<Graph> graph;
  for (int attempt = 0; attempt < kAttempts && !graph && !changes.empty();
       ++attempt)
    graph = Changed(start, random_.Pick(changes));
  return graph;
}

int64_t NearMissSearch::Debt(const Walk& walk) {
  return walk.singles && walk.singles->empty() ? 3 * walk.work : walk.work;
}

std::optional<NearMissSearch::Candidate> NearMissSearch::Next() {
  if (!untried_.empty()) {
    Candidate next = std::move(untried_.front());
    untried_.pop_front();
    return next;
  }
  if (walks_.empty()) return std::nullopt;
  // Walks that have single changes left go first, mostly.
  constexpr int kAttempts = 8;
  int origin = 0;
  for (int attempt = 0; attempt < kAttempts; ++attempt) {
    origin = static_cast<int>(random_.Below(std::ssize(walks_)));
    const std::optional<std::vector<Change>>& singles = walks_[origin].singles;
    if (!singles || !singles->empty()) break;
  }
  for (int attempt = 0; attempt < kAttempts && walks_[origin].work > 0;
       ++attempt) {
    const auto other = static_cast<int>(random_.Below(std::ssize(walks_)));
    if (Debt(walks_[other]) < Debt(walks_[origin])) origin = other;
  }
  Walk& walk = walks_[origin];
  std::optional<Graph> graph = NextSingle(walk);
  if (!graph) graph = NextFurther(walk);
  if (!graph || !generator_.Admits(*graph)) return std::nullopt;
  return Candidate{{*std::move(graph), walk.root.options}, origin};
}

std::string NearMissSearch::RarestRule(const Answer& answer) const {
  const auto rarest = absl::c_min_element(
      answer.fired, [&](const std::string& a, const std::string& b) {
        return times_fired_.at(a) < times_fired_.at(b);
      });
  return rarest == answer.fired.end() ? "" : *rarest;
}

bool NearMissSearch::StartWalk(const Seed& seed, const Answer& answer,
                               bool is_variant) {
  Effect effect(seed.graph, answer, RarestRule(answer));
  if (!effect.exists()) return false;
  walks_.push_back({seed, std::move(effect)});
  // Most of the time goes to the rules that every user runs.
  constexpr int kPriceOfSideline = 4;
  if (is_variant || !seed.options.empty() || answer.fired.empty())
    walks_.back().price = kPriceOfSideline;
  return true;
}

void NearMissSearch::Learn(int origin, const Graph& graph,
                           const Options& options, const Answer& answer,
                           bool is_right) {
  for (const std::string& rule : answer.fired) ++times_fired_[rule];
  if (!is_right) return;
  if (origin == kMotif || origin == kVariant) {
    const bool walks = StartWalk({graph, options}, answer, origin == kVariant);
    for (const std::string& rule : answer.fired) ++walks_of_rule_[rule];
    if (origin == kVariant || !walks) return;
    if (std::optional<Graph> square = Changed(graph, EqualSizes()))
      untried_.push_back({{*std::move(square), options}, kVariant});
    return;
  }
  // A rule that no motif fires is searched around the first graphs that do.
  constexpr int kWalksOfRule = 2;
  if (const std::string rule = RarestRule(answer);
      !rule.empty() && (untried_.empty() || origin == kUnderOptions) &&
      walks_of_rule_[rule]++ < kWalksOfRule &&
      StartWalk({graph, options}, answer, /*is_variant=*/false) &&
      origin != kUnderOptions && OperationCount(graph) > 2) {
    walks_.back().pairs = PairsOf(graph);
    walks_.back().rule = rule;
  }
  if (origin < 0) return;
  Walk& walk = walks_[origin];
  if (OperationCount(graph) <= 2 &&
      absl::c_linear_search(answer.fired, walk.rule)) {
    walk = {.root = {graph, options},
            .effect = Effect(graph, answer, walk.rule),
            .work = walk.work,
            .price = walk.price};
    return;
  }
  if (!walk.effect.Repeats(graph, answer) ||
      graph.size() > 2 * walk.root.graph.size() + 8)
    return;
  // Each near miss so far is equally likely to be in the frontier.
  constexpr int64_t kFrontier = 48;
  if (++walk.arrivals <= kFrontier) {
    walk.frontier.push_back(graph);
  } else if (const int64_t slot = random_.Below(walk.arrivals);
             slot < kFrontier) {
    walk.frontier[slot] = graph;
  }
}

}  // namespace misfold
