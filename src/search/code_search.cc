#include "search/code_search.h"

#include "absl/strings/str_join.h"
#include "gen/large_arrays.h"
#include "gen/mutator.h"
#include "gen/near_misses.h"

namespace misfold {
namespace {

// The graphs of gradients take a fraction of the time of their code.
constexpr int kUnexecutedPercent = 35;
constexpr int kGraphsPerWeighting = 10;

GeneratorConfig FavouringFusions(GeneratorConfig config) {
  const Dialect& dialect = DialectOf(config);
  for (const Op& op : dialect.ops().ops()) {
    if (dialect.search.fuses != nullptr && dialect.search.fuses(op))
      config.favoured_ops.emplace_back(op.name);
  }
  return config;
}

}  // namespace

CodeSearch::CodeSearch(const GeneratorConfig& config,
                       absl::Span<const Graph> motifs, Random& random)
    : any_(config),
      fusing_(FavouringFusions(config)),
      motifs_(motifs),
      random_(random) {
  for (const std::string& name : config.circumstances)
    wanted_ |= CircumstanceBit(DialectOf(config), name);
}

absl::Status CodeSearch::CheckCircumstances(const GeneratorConfig& config) {
  if (config.circumstances.empty()) return absl::OkStatus();
  std::vector<std::string> names;
  for (const Circumstance& known : DialectOf(config).circumstances)
    names.emplace_back(known.name);
  for (const std::string& name : config.circumstances) {
    MISFOLD_REQUIRE(absl::c_linear_search(names, name), "--with: '", name,
                    "' is not one of ", absl::StrJoin(names, ", "));
  }
  Random random(0);
  CodeSearch search(config, {}, random);
  MISFOLD_REQUIRE(
      (search.wanted_ & ~search.Next(kAll).graph.circumstances) == 0,
      "--with: no program of these ops and types has all of that");
  return absl::OkStatus();
}

std::optional<Graph> CodeSearch::PlainGraph(bool is_executed) {
  if (made_++ % kGraphsPerWeighting == 0) {
    any_.ShuffleWeights(random_);
    fusing_.ShuffleWeights(random_);
  }
  // Each op has a lowering and a gradient of its own, however rare it is.
  if (random_.Percent(is_executed ? 25 : 70))
    return any_.GenerateSideBySide(random_);
  if (!is_executed) return any_.Generate(random_);
  if (!motifs_.empty() && random_.Percent(5))
    return Mutate(any_, random_.Pick(motifs_), random_);
  if (!kept_.empty() && random_.Percent(30))
    return Mutate(fusing_, random_.Pick(kept_), random_);
  Graph graph = fusing_.Generate(random_);
  // Loops of one size fuse, and an array can take the place of its transpose.
  return random_.Percent(25) ? Changed(graph, EqualSizes()) : graph;
}

CodeSearch::Program CodeSearch::Next(Execution execution) {
  const SearchProfile& profile = any_.dialect().search;
  const int attempts = wanted_ == 0 ? 50 : 5000;
  const bool is_executed =
      execution == kAll || (execution == kSome && wanted_ != 0) ||
      (execution == kSome && (profile.add_gradients == nullptr ||
                              !random_.Percent(kUnexecutedPercent)));
  for (int attempt = 0; attempt < attempts; ++attempt) {
    std::optional<Graph> plain = PlainGraph(is_executed);
    if (!plain || OperationCount(*plain) == 0 || Parameters(*plain).empty())
      continue;
    Graph graph = *plain;
    if (!is_executed) {
      if (profile.add_gradients == nullptr || !profile.add_gradients(graph) ||
          (wanted_ & ~graph.circumstances) != 0)
        continue;
      return {std::move(graph), false, *std::move(plain)};
    }
    if (random_.Percent(45)) GrowAxes(graph, random_);
    if (profile.vary_call != nullptr) profile.vary_call(graph, random_);
    if ((wanted_ & ~graph.circumstances) != 0) continue;
    return {std::move(graph), true, *std::move(plain)};
  }
  // The user's ops or types have no gradients.
  const Graph graph = any_.Generate(random_);
  return {graph, execution != kNone, graph};
}

void CodeSearch::Learn(const Graph& plain, const Answer& answer) {
  bool is_new = false;
  for (const std::string& kind : answer.kinds_of_code)
    is_new |= kinds_of_code_.insert(kind).second;
  if (is_new) kept_.push_back(plain);
}

}  // namespace misfold
