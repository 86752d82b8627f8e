#include "campaign/job.h"

#include "absl/strings/str_join.h"
#include "gen/inputs.h"
#include "gen/mutator.h"
#include "ir/traits.h"
#include "targets/options.h"

namespace misfold {
namespace {

constexpr int kInputSetsPerGraph = 3;
constexpr int kGraphsPerWeighting = 500;

bool IsCostly(Kind kind) { return kind == Kind::kCrash || kind == Kind::kHang; }

// Summaries count reasons, and details differ from graph to graph.
std::string ShortReason(const std::string& skipped) {
  return skipped.substr(0, skipped.find(": "));
}

}  // namespace

Job::Job(Target& target, Ledger& ledger, Corpus& corpus, Config config)
    : target_(target),
      ledger_(ledger),
      corpus_(corpus),
      config_(std::move(config)),
      random_(config_.stream),
      generator_(ConfigFor(target.info(), config_.generator)),
      investigator_(target, ledger, config_.investigator) {}

std::optional<Seed> Job::Mutant() {
  const std::shared_ptr<const Seed> parent = corpus_.Pick(random_);
  if (parent == nullptr) return std::nullopt;
  const std::shared_ptr<const Seed> other =
      random_.Percent(8) ? corpus_.Pick(random_) : nullptr;
  std::optional<Graph> graph =
      other != nullptr ? Cross(generator_, parent->graph, other->graph, random_)
                       : Mutate(generator_, parent->graph, random_);
  if (!graph) return std::nullopt;
  // The passes that made the rewrite stay; the options around it are walked
  // too.
  Options options = parent->options;
  if (random_.Percent(60)) {
    const Options kept = {
        {std::string(kPassesOption),
         absl::StrJoin(ListedIn(options, kPassesOption), ",")}};
    options = VaryOptions(
        target_.info(),
        options.contains(kept.begin()->first) ? kept : Options(), random_);
  }
  return Seed{*std::move(graph), std::move(options)};
}

Seed Job::NextSeed() {
  while (true) {
    if (made_++ % kGraphsPerWeighting == 0) generator_.ShuffleWeights(random_);
    std::optional<Seed> seed;
    if (const std::shared_ptr<const Seed> untried = corpus_.TakeUntried()) {
      if (generator_.Admits(untried->graph)) seed = *untried;
    } else if (random_.Percent(40)) {
      seed = Mutant();
    }
    if (!seed)
      seed = Seed{generator_.Generate(random_),
                  VaryOptions(target_.info(), {}, random_)};
    // Faults are the user's to switch on, whatever a corpus file says.
    seed->options.erase(std::string(kFaultsOption));
    for (const auto& [name, value] : config_.options)
      seed->options[name] = value;
    absl::StatusOr<Graph> graph =
        GraphFor(target_.info(), std::move(seed->graph));
    if (!graph.ok()) continue;
    Seed ready = {*std::move(graph),
                  WithoutDefaults(target_.info(), std::move(seed->options))};
    if (!RepeatsCostlyDefect(ready)) return ready;
  }
}

std::optional<uint64_t> Job::RiskKey(const Graph& graph,
                                     const Options& options) const {
  for (const Ledger::Sketch& known : *sketches_) {
    if (!IsCostly(known.symptom.kind)) continue;
    const std::optional<NodeIds> match = FindPattern(known.pattern, graph);
    if (!match) continue;
    const std::vector<std::string> passes = ListedIn(options, kPassesOption);
    const bool runs_the_pass =
        passes.empty() ? ListedIn(known.options, kPassesOption).empty()
                       : absl::c_linear_search(passes, known.symptom.pass);
    if (!runs_the_pass) continue;
    uint64_t key = StableHash(known.id);
    for (NodeId id : *match) key = Mix(key, TraitMask(graph[id]));
    return key;
  }
  return std::nullopt;
}

bool Job::RepeatsCostlyDefect(const Seed& seed) {
  const std::optional<uint64_t> key = RiskKey(seed.graph, seed.options);
  const auto risk = key ? risks_.find(*key) : risks_.end();
  if (risk == risks_.end() || risk->second.failures == 0) return false;
  // The likelier a failure, the rarer a try: about one failure in 200 such
  // graphs.
  return random_.Below(200 * risk->second.failures) >= risk->second.runs;
}

absl::StatusOr<Summary> Job::RunBatch(int count) {
  sketches_ = ledger_.sketches();
  std::vector<Seed> seeds;
  std::vector<Request> requests;
  seeds.reserve(count);
  requests.reserve(count);
  for (int i = 0; i < count; ++i) {
    Seed& seed = seeds.emplace_back(NextSeed());
    Request& request = requests.emplace_back(
        Request{.graph = &seed.graph, .options = std::move(seed.options)});
    if (NeedsInputs(target_.info(), request.options))
      request.inputs = MakeInputSets(seed.graph, kInputSetsPerGraph, random_);
  }
  MISFOLD_ASSIGN_OR_RETURN(const std::vector<Answer> answers,
                           target_.Run(requests));
  Summary counts;
  for (int i = 0; i < count; ++i)
    MISFOLD_RETURN_IF_ERROR(Evaluate(requests[i], answers[i], counts));
  return counts;
}

absl::Status Job::Evaluate(const Request& request, const Answer& answer,
                           Summary& counts) {
  const Graph& graph = *request.graph;
  ++counts.graphs;
  const Graph* rewritten = nullptr;
  for (const Stage& stage : answer.stages) {
    if (stage.outputs.empty() && !stage.graph) continue;
    ++counts.changed[stage.place.stage];
    if (stage.graph) rewritten = &*stage.graph;
  }
  if (const std::optional<uint64_t> key = RiskKey(graph, request.options)) {
    ++risks_[*key].runs;
    risks_[*key].failures += IsCostly(answer.failure.kind) ? 1 : 0;
  }

  Verdict verdict = {.skipped = answer.skipped};
  if (!ChangedNothing(answer) || answer.failure.kind != Kind::kNone) {
    verdict =
        JudgeThoroughly(graph, answer,
                        request.inputs.empty()
                            ? MakeInputSets(graph, kInputSetsPerGraph, random_)
                            : request.inputs);
  }
  if (Fails(verdict.kind, config_.investigator.strict)) {
    // Alone and with a trace: that confirms it, and names the pass.
    MISFOLD_ASSIGN_OR_RETURN(
        Specimen specimen,
        Examine(target_, graph, request.options, {verdict.inputs}));
    if (Fails(specimen.outcome.verdict.kind, config_.investigator.strict)) {
      MISFOLD_RETURN_IF_ERROR(investigator_.Investigate(std::move(specimen)));
    } else if (verdict.skipped = specimen.outcome.verdict.skipped;
               verdict.skipped.empty()) {
      verdict.skipped = absl::StrCat("a ", KindName(verdict.kind),
                                     " did not repeat when run alone");
    }
  } else if (verdict.kind != Kind::kNone) {
    ++counts.tolerated[std::string(KindName(verdict.kind))];
  } else if (config_.feedback && rewritten != nullptr &&
             verdict.skipped.empty()) {
    corpus_.Offer(graph, request.options, RewriteFeatures(graph, *rewritten));
  }
  const std::string reason = ShortReason(verdict.skipped);
  ++(reason.empty() ? counts.checked : counts.skipped[reason]);
  if (reason != verdict.skipped) counts.skip_examples[reason] = verdict.skipped;
  return absl::OkStatus();
}

}  // namespace misfold
