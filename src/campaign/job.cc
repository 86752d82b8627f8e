#include "campaign/job.h"

#include "absl/strings/numbers.h"
#include "absl/strings/str_join.h"
#include "absl/time/clock.h"
#include "gen/large_arrays.h"
#include "gen/mutator.h"
#include "gen/shardings.h"
#include "inputs/inputs.h"
#include "inputs/own_inputs.h"
#include "ir/edit.h"
#include "ops/open_sizes.h"
#include "proof/prover.h"
#include "support/memory.h"
#include "targets/options.h"
#include "targets/sampled_execution.h"
#include "triage/unfinished.h"

namespace misfold {
namespace {

constexpr int kInputSetsPerGraph = 3;
constexpr int kGraphsPerWeighting = 50;
// With a higher share of mutants, the defects that new graphs show are found
// later, and few others are gained.
constexpr int kMutantPercent = 30;
constexpr int kSideBySidePercent = 85;
// A search that leads to findings deserves more than an equal share.
constexpr int kDiscountOfFindings = 2;
// A slow target takes several times as long again to reason about named sizes,
// so it gets only some of the graphs that have them.
constexpr int kSymbolicPercent = 30;
// Of the new graphs that are executed.
constexpr int kGrownPercent = 6;
// These share one run of a compiler.
constexpr int kProgramsPerBuild = 64;
constexpr int kProgramsWithOwnBuilds = 8;
// Of a campaign on a target that takes several devices.
constexpr int kShardedPercent = 25;
constexpr int kDonatedPercent = 2;
// To confirm and recognize a failing program or sharded graph takes as long as
// to run about 90. Counting four times that leaves a fifth of the time to
// repeats.
constexpr int kCostOfRunAlone = 4 * 90;

// Counts the graph as checked if `skipped` is empty.
void CountGraph(const Skip& skipped, Summary& counts) {
  const std::string summary = skipped.summary();
  ++counts.graphs;
  ++(skipped.empty() ? counts.checked : counts.skipped[summary]);
  if (summary != skipped.text()) counts.skip_examples[summary] = skipped.text();
}

void CountChanges(const Graph& graph, const Answer& answer, Summary& counts) {
  const Graph* previous = &graph;
  for (const Stage& stage : answer.stages) {
    // Hashing is slow, and most rewrites change the number of ops.
    if (!stage.outputs.empty() ||
        (stage.graph &&
         (OperationCount(*stage.graph) != OperationCount(*previous) ||
          Fingerprint(*stage.graph) != Fingerprint(*previous))))
      ++counts.changed[stage.place.stage];
    if (stage.graph) previous = &*stage.graph;
  }
}

// A counterexample replaces the verdict.
void ProveAndCount(const Graph& graph, const Answer& answer, Verdict& verdict,
                   Summary& counts) {
  const Graph* last = LastGraph(answer);
  if (last == nullptr || !verdict.skipped.empty() ||
      Fingerprint(*last) == Fingerprint(ReferenceOf(graph, answer)))
    return;
  const bool has_failed = Fails(verdict.kind, /*strict=*/false);
  const Proof proof =
      Prove(graph, answer, verdict,
            {.budget = kProofBudgetInCampaign,
             .admits = [](const Tensors& /*inputs*/) { return true; }});
  if (proof.status == Proof::Status::kRefuted) {
    ++counts.proofs[has_failed ? "refuted by a test" : "refuted by a search"];
  } else if (proof.status == Proof::Status::kUnknown) {
    ++counts.proofs[proof.cause];
  } else {
    ++counts.proofs["proved"];
    for (const std::string& rule : answer.fired) ++counts.proved[rule];
  }
}

// Indices and conditions have their own types, but must be of some data.
bool KeepsToTypes(const Graph& graph, const TargetInfo& target,
                  TypeSet wanted) {
  if (target.types == 0) return true;
  const TypeSet used = TypesIn(graph);
  const TypeSet helping = Only(DType::kPred) | Only(DType::kS32) |
                          Only(DialectOf(graph).search.index_type);
  return (used & wanted) != 0 && (used & ~(wanted | helping)) == 0;
}

void MaybeDonate(const TargetInfo& target, Graph& graph, Random& random) {
  if (!target.takes_circumstances || !DialectOf(target).has_core_ops ||
      !random.Percent(kDonatedPercent))
    return;
  graph.circumstances |= kDonated;
  if (DonatedInputs(graph).empty()) graph.circumstances &= ~kDonated;
}

// By itself and with a trace, to confirm the failure and find the pass.
absl::StatusOr<CheckedCase> RunAgain(Target& target, const Request& request,
                                     const Verdict& verdict) {
  const bool traces_slowly = target.info().costs.traces_slowly;
  const std::string& stage = verdict.place.stage;
  // A failed check is slow to trace, and its id needs no pass. Any other crash
  // may come from a shortcut that the worker takes without a trace.
  if (traces_slowly && verdict.kind == Kind::kCrash &&
      HasSourceLine(verdict.message) && stage != kExecutionStage) {
    MISFOLD_ASSIGN_OR_RETURN(
        std::optional<CheckedCase> again,
        Screen(target, *request.graph, request.options, stage));
    if (again && again->symptom() == Symptom::Of(verdict))
      return *std::move(again);
  }
  return CheckCase(
      target, *request.graph, request.options, {verdict.inputs},
      SamplesExecution(target.info()) || traces_slowly ? stage : "");
}

}  // namespace

Job::Job(Target& target, DefectIndex& defects, Corpus& corpus, Config config)
    : target_(target),
      defects_(defects),
      corpus_(corpus),
      config_(std::move(config)),
      random_(config_.stream),
      generator_(ConfigFor(target.info(), config_.generator)),
      op_chains_(generator_, random_),
      near_misses_(generator_, random_, config_.share),
      code_search_(ConfigFor(target.info(), config_.generator), config_.motifs,
                   random_),
      passes_{Throttle(target.info().costs)},
      runs_{Throttle({.alone = kCostOfRunAlone})},
      investigated_(target),
      investigator_(investigated_, defects, config_.investigator) {
  near_misses_.AddMotifs(config_.motifs);
  if (const auto devices = config_.options.find(kDevicesOption);
      devices != config_.options.end() &&
      !absl::SimpleAtoi(devices->second, &devices_))
    devices_ = 0;
  if (const OptionInfo* passes = FindOption(target.info(), kPassesOption);
      passes != nullptr && generator_.dialect().search.tries_all_passes)
    near_misses_.AddMotifs(
        config_.motifs, {{passes->name, absl::StrJoin(passes->members, ",")}});
}

std::optional<Seed> Job::Mutant() {
  const std::shared_ptr<const Seed> parent = corpus_.Pick(random_);
  if (parent == nullptr) return std::nullopt;
  const std::shared_ptr<const Seed> other =
      random_.Percent(8) ? corpus_.Pick(random_) : nullptr;
  std::optional<Graph> graph =
      other != nullptr ? Cross(generator_, parent->graph, other->graph, random_)
                       : Mutate(generator_, parent->graph, random_);
  if (!graph) return std::nullopt;
  // Keep the passes that made the rewrite, and vary the other options.
  Options options = parent->options;
  if (random_.Percent(60)) {
    Options kept;
    if (options.contains(kPassesOption))
      kept[kPassesOption] =
          absl::StrJoin(ListedIn(options, kPassesOption), ",");
    options = VaryOptions(target_.info(), kept, random_);
  }
  return Seed{*std::move(graph), std::move(options)};
}

Seed Job::Fresh() {
  std::optional<Graph> graph;
  if (target_.info().works_op_by_op && random_.Percent(kSideBySidePercent)) {
    graph = generator_.GenerateSideBySide(random_);
  } else if (!config_.generator.uniform && config_.generator.min_ops <= 3 &&
             random_.Percent(20)) {
    graph = op_chains_.Next(random_);
  }
  return {graph ? *std::move(graph) : generator_.Generate(random_),
          VaryOptions(target_.info(), {}, random_)};
}

Job::Candidate Job::NextSeed() {
  while (true) {
    if (made_++ % kGraphsPerWeighting == 0) generator_.ShuffleWeights(random_);
    std::optional<Seed> seed;
    int origin = NearMissSearch::kElsewhere;
    if (const std::shared_ptr<const Seed> untried = corpus_.TakeUntried()) {
      if (generator_.Admits(untried->graph)) seed = *untried;
    } else if (motif_work_ * 100 < all_work_ * config_.motif_percent) {
      std::optional<NearMissSearch::Candidate> next = near_misses_.Next();
      motif_work_ += next ? next->seed.graph.size() : 1;
      if (next) {
        origin = next->origin;
        seed = std::move(next->seed);
      }
    } else if (random_.Percent(kMutantPercent)) {
      seed = Mutant();
    }
    const bool is_fresh = !seed;
    if (is_fresh) seed = Fresh();
    all_work_ += seed->graph.size();
    op_chains_.Record(seed->graph);
    // Faults are the user's to switch on, whatever a corpus file says.
    seed->options.erase(kFaultsOption);
    if (SamplesExecution(target_.info())) {
      if (absl::c_any_of(seed->graph.nodes, IsOpenInput) &&
          !random_.Percent(kSymbolicPercent))
        continue;
      seed->options.erase(target_.info().executes_with);
      if (target_.info().code_percent == 0 &&
          random_.Below(target_.info().costs.execution) == 0)
        AskForExecution(target_.info(), seed->options);
    }
    if (is_fresh && !target_.info().works_op_by_op &&
        NeedsInputs(target_.info(), seed->options) &&
        (SamplesExecution(target_.info()) || random_.Percent(kGrownPercent)))
      GrowAxes(seed->graph, random_);
    MaybeDonate(target_.info(), seed->graph, random_);
    if (std::optional<Candidate> next =
            Admit(*std::move(seed), origin, passes_.throttle))
      return *std::move(next);
  }
}

std::optional<Job::Candidate> Job::Admit(Seed seed, int origin,
                                         Throttle& throttle) {
  for (const auto& [name, value] : config_.options) seed.options[name] = value;
  absl::StatusOr<Graph> graph = GraphFor(target_.info(), std::move(seed.graph));
  if (!graph.ok() || !KeepsToTypes(*graph, target_.info(), generator_.types()))
    return std::nullopt;
  Seed ready = {*std::move(graph),
                WithoutDefaults(target_.info(), std::move(seed.options))};
  Throttle::Risks risks = throttle.RisksOf(ready.graph, ready.options);
  if (throttle.HoldsBack(risks, origin != NearMissSearch::kElsewhere, random_))
    return std::nullopt;
  return Candidate{{std::move(ready), origin}, std::move(risks)};
}

Job::Candidate Job::NextProgram() {
  const TargetInfo& target = target_.info();
  CodeSearch::Execution execution = CodeSearch::kSome;
  if (config_.options.contains(target.executes_with))
    execution = CodeSearch::kNone;
  if (ExecutesAll(target, config_.options)) execution = CodeSearch::kAll;
  while (true) {
    CodeSearch::Program program = code_search_.Next(execution);
    Options options;
    if (program.is_executed) AskForExecution(target, options);
    std::optional<Candidate> next =
        Admit({std::move(program.graph), std::move(options)},
              NearMissSearch::kElsewhere, runs_.throttle);
    if (!next) continue;
    next->plain = std::move(program.plain);
    return *std::move(next);
  }
}

Job::Candidate Job::NextSharded(int devices) {
  // The user's ops may give nothing to split.
  constexpr int kAttempts = 100;
  for (int attempt = 0;; ++attempt) {
    if (made_++ % kGraphsPerWeighting == 0) generator_.ShuffleWeights(random_);
    Seed seed =
        !config_.motifs.empty() && random_.Percent(config_.motif_percent / 2)
            ? Seed{random_.Pick(config_.motifs)}
            : Fresh();
    absl::StatusOr<Graph> graph =
        GraphFor(target_.info(), std::move(seed.graph));
    if (!graph.ok() ||
        (graph->devices == 1 && !AddShardings(*graph, devices, random_) &&
         attempt < kAttempts))
      continue;
    MaybeDonate(target_.info(), *graph, random_);
    if (std::optional<Candidate> next =
            Admit({*std::move(graph), std::move(seed.options)},
                  NearMissSearch::kElsewhere, runs_.throttle))
      return *std::move(next);
  }
}

// If the user says how every graph is run, that is the only search.
bool Job::SearchesRuns() const {
  const TargetInfo& target = target_.info();
  if (target.code_percent == 0 && !FindOption(target, kDevicesOption))
    return false;
  if (devices_ > 0) return devices_ > 1;
  const int percent =
      target.code_percent > 0 ? target.code_percent : kShardedPercent;
  return ExecutesAll(target, config_.options) ||
         !config_.generator.circumstances.empty() ||
         runs_.cost * 100 < (runs_.cost + passes_.cost) * percent;
}

int Job::NextBatchSize() const {
  const TargetInfo& target = target_.info();
  if (target.code_percent == 0 || !SearchesRuns())
    return BatchSizeFor(target, config_.options);
  return SharesBuilds(target) ? kProgramsPerBuild : kProgramsWithOwnBuilds;
}

absl::StatusOr<Summary> Job::RunBatch(int count) {
  const bool searches_runs = SearchesRuns();
  const bool searches_code = searches_runs && target_.info().code_percent > 0;
  Search& search = searches_runs ? runs_ : passes_;
  search.throttle.SetKnownDefects(defects_.signatures());
  // Graphs share a module only if they have as many devices.
  const int devices = !searches_runs || searches_code || devices_ > 0
                          ? devices_
                          : random_.Pick({2, 3, 4, 4, 4, 6, 8});
  const auto next = [&] {
    if (searches_code) return NextProgram();
    return searches_runs ? NextSharded(devices) : NextSeed();
  };
  std::vector<Candidate> seeds;
  std::vector<Request> requests;
  seeds.reserve(count);
  requests.reserve(count);
  Summary counts;
  lap_start_ = absl::Now();
  const auto add_request = [&] {
    seeds.resize(requests.size());
    Seed& seed = seeds.emplace_back(next()).seed;
    Request request = {
        .graph = &seed.graph,
        .options = std::move(seed.options),
        .wants_rules = NearMissSearch::NeedsRules(seeds.back().origin) ||
                       made_ % target_.info().costs.rules == 0};
    if (NeedsInputs(target_.info(), request.options))
      request.inputs =
          searches_code || HasLargeArray(seed.graph)
              ? InputsForCode(seed.graph, random_)
              : MakeInputSets(seed.graph, kInputSetsPerGraph, random_);
    requests.push_back(std::move(request));
    return absl::OkStatus();
  };
  for (int i = 0; i < count; ++i) {
    if (const absl::Status made = WithinMemory("making a graph", add_request);
        !made.ok())
      CountGraph(Skip(made.message()), counts);
  }
  EndLap("generating", counts);
  const absl::StatusOr<std::vector<Answer>> answers =
      WithinMemory("running the target", [&] { return target_.Run(requests); });
  EndLap("target", counts);
  if (absl::IsCancelled(answers.status())) return counts;
  for (size_t i = 0; i < requests.size(); ++i) {
    if (answers.ok() && (*answers)[i].skipped.reason() == SkipReason::kNotRun)
      continue;
    const absl::StatusOr<Skip> skipped =
        !answers.ok() ? answers.status() : WithinMemory("judging a graph", [&] {
          return Evaluate(requests[i], (*answers)[i], seeds[i], search, counts);
        });
    if (!skipped.ok() && !absl::IsResourceExhausted(skipped.status()))
      return skipped.status();
    CountGraph(skipped.ok() ? *skipped : Skip(skipped.status().message()),
               counts);
  }
  EndLap("judging", counts);
  search.cost += CostOf(target_.info(), requests) + investigated_.TakeCost();
  counts.reducing_runs = investigated_.TakeRuns();
  return counts;
}

void Job::EndLap(const std::string& phase, Summary& counts) {
  const absl::Time start = std::exchange(lap_start_, absl::Now());
  counts.microseconds[phase] += absl::ToInt64Microseconds(lap_start_ - start);
}

absl::StatusOr<Summary> Job::FinishEarlierCases(const Warn& warn) {
  Summary counts;
  MISFOLD_ASSIGN_OR_RETURN(
      counts.unfinished, FinishUnfinished(config_.out, target_, config_.options,
                                          investigator_, warn));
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

absl::StatusOr<Skip> Job::Evaluate(const Request& request, const Answer& answer,
                                   const Candidate& candidate, Search& search,
                                   Summary& counts) {
  const Graph& graph = *request.graph;
  for (const std::string& rule : answer.fired) ++counts.fired[rule];
  if (!has_seen_rewrite_)
    has_seen_rewrite_ = counts.rewrote = Effect(graph, answer, "").exists();
  CountChanges(graph, answer, counts);

  Verdict verdict = {.skipped = answer.skipped};
  if (!ChangedNothing(answer) || answer.failure.kind != Kind::kNone) {
    verdict = Judge(graph, answer,
                    request.inputs.empty()
                        ? MakeInputSets(graph, kInputSetsPerGraph, random_)
                        : request.inputs,
                    Effort::kProof);
  }
  if (config_.proves) {
    EndLap("judging", counts);
    ProveAndCount(graph, answer, verdict, counts);
    EndLap("proving", counts);
  }
  search.throttle.Learn(candidate.risks, answer,
                        Fails(verdict.kind, config_.investigator.strict));
  if (candidate.plain) {
    if (config_.feedback && !Fails(verdict.kind, /*strict=*/false))
      code_search_.Learn(*candidate.plain, answer);
  } else if (config_.motif_percent > 0 && (&search == &passes_)) {
    near_misses_.Learn(candidate.origin, graph, request.options, answer,
                       !Fails(verdict.kind, /*strict=*/false) &&
                           verdict.skipped.empty() && !HasLargeArray(graph));
  }
  if (Fails(verdict.kind, config_.investigator.strict)) {
    EndLap("judging", counts);
    MISFOLD_ASSIGN_OR_RETURN(verdict.skipped,
                             FollowUp(request, answer, verdict, counts));
    EndLap("reducing", counts);
  } else if (verdict.kind != Kind::kNone) {
    ++counts.tolerated[std::string(KindName(verdict.kind))];
  } else if (const Graph* rewritten = LastGraph(answer);
             rewritten != nullptr && verdict.skipped.empty() &&
             &search == &passes_ && graph.devices == 1 &&
             (graph.circumstances & kDonated) == 0 && !HasLargeArray(graph)) {
    LearnFrom(request, *rewritten, counts);
  }
  // Such a target is slow, and a few of its rewrites can take all the time.
  if (SamplesExecution(target_.info()))
    near_misses_.Charge(candidate.origin,
                        WorkOf(request, answer) +
                            investigated_.TakeWork() / kDiscountOfFindings);
  for (const std::string& name : verdict.allowances) ++counts.allowances[name];
  return std::move(verdict.skipped);
}

absl::StatusOr<Skip> Job::FollowUp(const Request& request, const Answer& answer,
                                   const Verdict& verdict, Summary& counts) {
  absl::StatusOr<CheckedCase> checked = RunAgain(target_, request, verdict);
  if (absl::IsCancelled(checked.status())) {
    MISFOLD_RETURN_IF_ERROR(
        SetAside({*request.graph, request.options, {answer, verdict}}, counts));
    return Skip();
  }
  MISFOLD_RETURN_IF_ERROR(checked.status());
  if (!investigator_.Failing(*checked)) {
    const Skip& skipped = checked->outcome.verdict.skipped;
    return !skipped.empty()
               ? skipped
               : Skip(absl::StrCat(
                     KindName(verdict.kind),
                     " did not repeat when run alone: ", verdict.message));
  }
  absl::Status status = WithinMemory(
      "reducing a graph", [&] { return investigator_.Investigate(*checked); });
  if (absl::IsCancelled(status)) {
    status = SetAside(investigator_.unfinished(), counts);
  } else if (absl::IsResourceExhausted(status)) {
    status = SetAside(*checked, counts);
  }
  MISFOLD_RETURN_IF_ERROR(status);
  return Skip();
}

absl::Status Job::SetAside(const CheckedCase& checked, Summary& counts) {
  ++counts.unfinished;
  return KeepUnfinished(config_.out, target_.info(), checked).status();
}

}  // namespace misfold
