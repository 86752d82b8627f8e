#include "campaign/job.h"

#include "absl/strings/str_join.h"
#include "gen/inputs.h"
#include "gen/mutator.h"
#include "ir/traits.h"
#include "targets/options.h"

namespace misfold {
namespace {

constexpr int kInputSetsPerGraph = 3;
constexpr int kGraphsPerWeighting = 50;
// More mutants find the defects of fresh graphs later, and few others.
constexpr int kMutantPercent = 20;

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
      survey_(generator_, random_),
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

Seed Job::Fresh() {
  std::optional<Graph> graph = !config_.generator.uniform &&
                                       config_.generator.min_ops <= 3 &&
                                       random_.Percent(20)
                                   ? survey_.Next(random_)
                                   : std::nullopt;
  return {graph ? *std::move(graph) : generator_.Generate(random_),
          VaryOptions(target_.info(), {}, random_)};
}

Seed Job::NextSeed() {
  while (true) {
    if (made_++ % kGraphsPerWeighting == 0) generator_.ShuffleWeights(random_);
    std::optional<Seed> seed;
    if (const std::shared_ptr<const Seed> untried = corpus_.TakeUntried()) {
      if (generator_.Admits(untried->graph)) seed = *untried;
    } else if (random_.Percent(kMutantPercent)) {
      seed = Mutant();
    }
    if (!seed) seed = Fresh();
    survey_.Record(seed->graph);
    // Faults are the user's to switch on, whatever a corpus file says.
    seed->options.erase(std::string(kFaultsOption));
    for (const auto& [name, value] : config_.options)
      seed->options[name] = value;
    absl::StatusOr<Graph> graph =
        GraphFor(target_.info(), std::move(seed->graph));
    if (!graph.ok()) continue;
    Seed ready = {*std::move(graph),
                  WithoutDefaults(target_.info(), std::move(seed->options))};
    if (!avoidance_.Avoids(ready.graph, ready.options, random_)) return ready;
  }
}

absl::StatusOr<Summary> Job::RunBatch(int count) {
  avoidance_.SetKnownDefects(ledger_.sketches());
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

void Job::LearnFrom(const Request& request, const Graph& rewritten,
                    Summary& counts) {
  const std::optional<Feature> feature =
      RewriteFeature(*request.graph, rewritten);
  if (!feature || !rewrites_.insert(feature->rewrite).second) return;
  counts.rewrites.insert(DescribeRewrite(*request.graph, rewritten));
  if (config_.feedback)
    corpus_.Offer(*request.graph, request.options, *feature);
}

absl::Status Job::Evaluate(const Request& request, const Answer& answer,
                           Summary& counts) {
  const Graph& graph = *request.graph;
  ++counts.graphs;
  for (const Stage& stage : answer.stages) {
    if (!stage.outputs.empty() || stage.graph)
      ++counts.changed[stage.place.stage];
  }
  avoidance_.Learn(graph, request.options, answer);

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
      verdict.skipped =
          absl::StrCat(KindName(verdict.kind),
                       " did not repeat when run alone: ", verdict.message);
    }
  } else if (verdict.kind != Kind::kNone) {
    ++counts.tolerated[std::string(KindName(verdict.kind))];
  } else if (const Graph* rewritten = LastGraph(answer);
             rewritten != nullptr && verdict.skipped.empty()) {
    LearnFrom(request, *rewritten, counts);
  }
  for (const std::string& name : verdict.allowances) ++counts.allowances[name];
  const std::string reason = ShortReason(verdict.skipped);
  ++(reason.empty() ? counts.checked : counts.skipped[reason]);
  if (reason != verdict.skipped) counts.skip_examples[reason] = verdict.skipped;
  return absl::OkStatus();
}

}  // namespace misfold
