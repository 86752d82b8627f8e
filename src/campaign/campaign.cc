#include "campaign/campaign.h"

#include <atomic>
#include <condition_variable>
#include <deque>
#include <thread>

#include "absl/time/clock.h"
#include "campaign/job.h"
#include "campaign/time_limit.h"
#include "support/memory.h"
#include "support/process.h"
#include "targets/install.h"
#include "targets/options.h"
#include "triage/replay.h"
#include "triage/unfinished.h"

namespace misfold {
namespace {

// What the jobs share for one of the target's dialects.
struct DialectSearch {
  GeneratorConfig generator;
  Corpus corpus;
  std::vector<Graph> motifs;
  int motif_percent = 0;
};

class Campaign {
 public:
  Campaign(const CampaignConfig& config, CampaignObserver& observer)
      : config_(config),
        observer_(observer),
        defects_(config.out, [this](const Finding& finding) {
          const std::lock_guard lock(observer_mutex_);
          observer_.OnFinding(finding);
        }) {}

  absl::StatusOr<CampaignResult> Run() && {
    std::vector<OpenedTarget> targets(config_.jobs);
    for (OpenedTarget& target : targets) {
      MISFOLD_ASSIGN_OR_RETURN(target, config_.open_target());
      target.target->ObeyStops([this] { return limit_.Urgency(); });
    }
    const TargetInfo& info = targets[0].target->info();
    MISFOLD_RETURN_IF_ERROR(ChooseDialects(info));
    MISFOLD_ASSIGN_OR_RETURN(const Descriptor lock, LockFolder(config_.out));
    summary_.target = info.label;
    summary_.seed = config_.seed;
    summary_.shard = config_.shard;
    summary_.shard_count = config_.shard_count;
    summary_.rules.insert(info.rules.begin(), info.rules.end());
    summary_.expects_rewrite = !config_.like.empty();
    MISFOLD_RETURN_IF_ERROR(LoadMotifs(info));
    limit_.Start(config_.time);
    MISFOLD_RETURN_IF_ERROR(LoadKnown(targets[0]));
    Resume();
    MISFOLD_RETURN_IF_ERROR(LoadCorpus(info, targets[0].options));

    stream_offset_ = summary_.resumed_after;
    limit_.StartSearch();
    running_jobs_ = config_.jobs;
    std::vector<std::thread> threads;
    threads.reserve(config_.jobs);
    for (int job = 0; job < config_.jobs; ++job) {
      try {
        threads.emplace_back([&, job] {
          Finish(WithinMemory("the campaign", [&] {
            return RunJob(job, std::move(targets[job]));
          }));
        });
      } catch (const std::exception& error) {
        Finish(absl::ResourceExhaustedError(
            absl::StrCat("out of memory or threads for job ", job + 1, " of ",
                         config_.jobs, ": ", error.what())));
      }
    }
    Supervise();
    for (std::thread& thread : threads) thread.join();
    return Conclude();
  }

 private:
  double Seconds() const { return absl::ToDoubleSeconds(absl::Now() - start_); }

  // With the same seed, a later run in this folder goes on to new graphs.
  void Resume() {
    RemoveUnfinished(config_.out);
    RemoveUnfinished(defects_.findings_folder());
    RemoveUnfinished(UnfinishedFolder(config_.out));
    if (!Exists(config_.out / "summary.json")) return;
    const absl::StatusOr<Summary> earlier = ReadSummary(config_.out);
    if (earlier.ok())
      summary_.resumed_after = earlier->resumed_after + earlier->graphs;
    Notice(earlier.ok()
               ? absl::StrCat("resuming in ", config_.out.string(), " after ",
                              summary_.resumed_after, " graphs")
               : absl::StrCat(earlier.status().message(),
                              "; it will be replaced"));
  }

  // Those of the target's dialects that have the ops which were asked for.
  absl::Status ChooseDialects(const TargetInfo& target) {
    std::vector<const Dialect*> dialects = target.other_dialects;
    dialects.insert(dialects.begin(), &DialectOf(target));
    MISFOLD_REQUIRE(
        config_.generator.circumstances.empty() || target.code_percent > 0,
        "--with: ", target.label, " has no search of generated code");
    absl::Status refusal;
    for (const Dialect* dialect : dialects) {
      GeneratorConfig generator = config_.generator;
      generator.dialect = dialect;
      generator = ConfigFor(target, std::move(generator));
      absl::Status status = CheckGeneratorConfig(generator);
      if (status.ok()) status = CodeSearch::CheckCircumstances(generator);
      if (status.ok())
        searches_.emplace_back().generator = std::move(generator);
      refusal.Update(status);
    }
    return searches_.empty() ? refusal : absl::OkStatus();
  }

  // The first stands in for a dialect that has none.
  DialectSearch& SearchOf(const Graph& graph) {
    for (DialectSearch& search : searches_) {
      if (HaveSameOps(DialectOf(graph), DialectOf(search.generator)))
        return search;
    }
    return searches_[0];
  }

  // Whether any of them has only the ops and types of this campaign.
  bool AddMotifs(const TargetInfo& target, std::vector<Graph> motifs) {
    bool is_any_admitted = false;
    for (Graph& motif : motifs) {
      absl::StatusOr<Graph> fitting = GraphFor(target, std::move(motif));
      if (!fitting.ok()) continue;
      DialectSearch& search = SearchOf(*fitting);
      is_any_admitted =
          is_any_admitted || Generator(search.generator).Admits(*fitting);
      search.motifs.push_back(*std::move(fitting));
    }
    return is_any_admitted;
  }

  absl::Status LoadMotifs(const TargetInfo& target) {
    for (const Path& path : config_.like) {
      MISFOLD_ASSIGN_OR_RETURN(std::vector<Graph> motifs, MotifsOfFile(path));
      MISFOLD_RETURN_IF_ERROR(
          At(path.string(), GraphFor(target, motifs[0]).status()));
      MISFOLD_REQUIRE(
          AddMotifs(target, std::move(motifs)), path.string(),
          ": no part of it has only the ops and types of this campaign");
    }
    constexpr int kLikePercent = 90;
    for (DialectSearch& search : searches_) {
      if (!config_.like.empty()) {
        search.motif_percent = search.motifs.empty() ? 0 : kLikePercent;
      } else if (config_.feedback && !config_.generator.uniform) {
        AddBuiltInMotifs(target, search);
      }
    }
    return absl::OkStatus();
  }

  void AddBuiltInMotifs(const TargetInfo& target, DialectSearch& search) {
    const Dialect& dialect = DialectOf(search.generator);
    search.motif_percent = target.works_op_by_op ? kCoreProfile.motif_percent
                                                 : dialect.search.motif_percent;
    for (absl::StatusOr<Graph>& motif :
         BuiltInMotifs(dialect, config_.motifs)) {
      if (motif.ok()) {
        search.motifs.push_back(*std::move(motif));
      } else {
        Notice(
            absl::StrCat(motif.status().message(), "; this motif is left out"));
      }
    }
  }

  absl::Status LoadCorpus(const TargetInfo& target, const Options& given) {
    if (!config_.corpus.empty() && !Exists(corpus_folder_))
      Notice("starting a new corpus in " + corpus_folder_.string());
    MISFOLD_RETURN_IF_ERROR(MakeFolder(corpus_folder_));
    std::vector<StoredSeed> seeds = ReadCorpus(corpus_folder_, notice_);
    DropUndeclaredOptions(target, given, notice_, seeds);
    for (const Path& path : UsersFiles(seeds)) {
      // ReadCorpus has warned of what cannot be read.
      AddMotifs(target, MotifsOfFile(path).value_or(std::vector<Graph>()));
    }
    for (DialectSearch& search : searches_) {
      std::vector<StoredSeed> own;
      absl::c_copy_if(seeds, std::back_inserter(own),
                      [&](const StoredSeed& stored) {
                        return &SearchOf(stored.seed.graph) == &search;
                      });
      WarnOfUnsuitedFiles(own, Generator(search.generator), notice_);
      search.corpus.Load(std::move(own), config_.shard, config_.shard_count);
    }
    return absl::OkStatus();
  }

  void Notice(const std::string& message) {
    const std::lock_guard lock(observer_mutex_);
    observer_.OnNotice(message);
  }

  // A corpus that is read-only is still of use.
  void SaveCorpus() {
    std::vector<GrownSeed> seeds;
    for (DialectSearch& search : searches_)
      absl::c_move(search.corpus.TakeUnsaved(), std::back_inserter(seeds));
    const absl::Status status =
        corpus_grows_ ? AddToCorpus(corpus_folder_, seeds) : absl::OkStatus();
    if (status.ok()) return;
    corpus_grows_ = false;
    Notice(absl::StrCat(status.message(),
                        "; the corpus does not grow in this run"));
  }

  absl::Status LoadKnown(const OpenedTarget& opened) {
    if (!config_.baseline.empty()) {
      MISFOLD_ASSIGN_OR_RETURN(std::vector<StoredFinding> baseline,
                               ReadFindings(config_.baseline, notice_));
      for (const StoredFinding& stored : baseline) {
        const absl::Status status = WithinMemory("replaying it", [&] {
          return ReplayAccepted(opened, stored.finding);
        });
        if (!absl::IsCancelled(status) && !absl::IsResourceExhausted(status))
          MISFOLD_RETURN_IF_ERROR(status);
        if (!status.ok())
          Notice(absl::StrCat("baseline finding ", stored.finding.id,
                              " could not be judged: ", status.message()));
      }
      defects_.Load(std::move(baseline), DefectIndex::Origin::kBaseline);
    }
    MISFOLD_RETURN_IF_ERROR(MakeFolder(defects_.findings_folder()));
    MISFOLD_ASSIGN_OR_RETURN(std::vector<StoredFinding> earlier,
                             ReadFindings(defects_.findings_folder(), notice_));
    defects_.Load(std::move(earlier), DefectIndex::Origin::kEarlierRun);
    if (const size_t count = defects_.ToReport().size(); count > 0)
      Notice(absl::StrCat(
          "findings of earlier runs in ", config_.out.string(),
          " that are not in the baseline fail this run too: ", count));
    return absl::OkStatus();
  }

  absl::Status ReplayAccepted(const OpenedTarget& opened,
                              const Finding& finding) {
    // One baseline may hold findings of several targets. A finding counts as
    // fixed only on the target that it came from.
    if (TargetSpec::Parse(finding.target).name !=
        TargetSpec::Parse(opened.target->info().label).name)
      return absl::OkStatus();
    // The run says which faults are on; the finding says which passes it needs.
    Options overrides = Repeated(opened.options, finding.options);
    const auto faults = opened.options.find(kFaultsOption);
    overrides[kFaultsOption] =
        faults == opened.options.end() ? "" : faults->second;
    MISFOLD_ASSIGN_OR_RETURN(
        const Replayed replayed,
        Replay(*opened.target, finding, overrides, config_.strict));
    const bool shows_another_defect =
        replayed.standing == Standing::kStillFails && IsPlanted(finding) &&
        Symptom::Of(replayed.verdict) != finding.symptom();
    if (replayed.standing == Standing::kFixed || shows_another_defect) {
      summary_.fixed.push_back(finding.id);
      Notice(absl::StrCat("baseline finding ", finding.id, " is fixed"));
    } else if (replayed.standing == Standing::kNotJudged) {
      Notice(absl::StrCat(
          "baseline finding ", finding.id,
          " could not be judged: ", replayed.verdict.skipped.text()));
    }
    return absl::OkStatus();
  }

  // How many graphs the next batch may have; 0 at the end.
  int Claim(int wanted) {
    const bool found_enough =
        config_.max_findings && defects_.CountNew() >= *config_.max_findings;
    if (failed_ || found_enough || limit_.IsSearchOver()) return 0;
    const int64_t before = claimed_.fetch_add(wanted);
    return config_.runs ? static_cast<int>(std::clamp<int64_t>(
                              *config_.runs - before, 0, wanted))
                        : wanted;
  }

  // With --like, the user wants to see the defect in their own model.
  std::vector<KnownCase> KnownCasesFor(const OpenedTarget& opened) const {
    if (config_.rediscovers || !config_.like.empty()) return {};
    const TargetInfo& target = opened.target->info();
    std::vector<KnownCase> cases;
    for (KnownCase& known : KnownCasesOf(target.label)) {
      absl::StatusOr<Options> options =
          OptionsFor(target, known.options, opened.options);
      if (!options.ok()) continue;
      known.options = *std::move(options);
      cases.push_back(std::move(known));
    }
    return cases;
  }

  absl::Status RunJob(int number, OpenedTarget opened) {
    const auto should_stop = [this] { return limit_.Urgency() == Stop::kNow; };
    std::deque<Job> jobs;
    for (DialectSearch& search : searches_)
      jobs.emplace_back(
          *opened.target, defects_, search.corpus,
          Job::Config{
              .generator = search.generator,
              .options = opened.options,
              .feedback = config_.feedback,
              .proves = config_.proves,
              .stream = Mix(Mix(config_.seed, config_.shard), number) +
                        stream_offset_,
              .investigator = {.strict = config_.strict,
                               .seed = config_.seed,
                               .clock = [this] { return Seconds(); },
                               .hooks = {.should_stop = should_stop},
                               // A campaign reports only what enclosures prove.
                               .needs_proof = true,
                               .known_cases = KnownCasesFor(opened)},
              .out = config_.out,
              .motifs = search.motifs,
              .motif_percent = search.motif_percent,
              .share = {config_.shard * config_.jobs + number,
                        config_.shard_count * config_.jobs}});
    if (number == 0) {
      MISFOLD_ASSIGN_OR_RETURN(const Summary counts,
                               jobs[0].FinishEarlierCases(notice_));
      Count(counts);
    }
    for (size_t turn = 0;
         const int count = Claim(jobs[turn % jobs.size()].NextBatchSize());
         ++turn) {
      MISFOLD_ASSIGN_OR_RETURN(const Summary counts,
                               jobs[turn % jobs.size()].RunBatch(count));
      Count(counts);
    }
    std::set<std::string> untried;
    for (const Job& job : jobs) untried.merge(job.UntriedPairs());
    Count({.untried_pairs = std::move(untried)});
    return absl::OkStatus();
  }

  void Count(const Summary& counts) {
    const std::lock_guard lock(mutex_);
    summary_.Add(counts);
  }

  void Fail(const absl::Status& status) {
    const std::lock_guard lock(mutex_);
    status_.Update(status);
    failed_ = !status_.ok();
  }

  void Finish(const absl::Status& status) {
    Fail(status);
    const std::lock_guard lock(mutex_);
    --running_jobs_;
    job_ended_.notify_all();
  }

  // Reports progress and saves counts until the jobs have ended.
  void Supervise() {
    constexpr int kTicksPerFlush = 40;
    for (int tick = 1;; ++tick) {
      std::unique_lock lock(mutex_);
      if (job_ended_.wait_for(lock, std::chrono::milliseconds(250),
                              [&] { return running_jobs_ == 0; }))
        return;
      lock.unlock();
      try {
        Report(/*saves=*/tick % kTicksPerFlush == 0);
      } catch (const std::bad_alloc&) {
        // A job is using the memory for one case. The next tick tries again.
        continue;
      }
    }
  }

  void Report(bool saves) {
    std::unique_lock lock(mutex_);
    Summary so_far = summary_;
    lock.unlock();
    so_far.seconds = Seconds();
    so_far.cpu_seconds = CpuSeconds() - cpu_at_start_;
    if (saves) {
      Fail(defects_.Flush());
      Fail(WriteSummary(config_.out, so_far));
      SaveCorpus();
    }
    const int64_t new_findings = defects_.CountNew();
    const std::lock_guard observer_lock(observer_mutex_);
    observer_.OnProgress(so_far, new_findings);
  }

  absl::StatusOr<CampaignResult> Conclude() {
    status_.Update(defects_.Flush());
    SaveCorpus();
    CampaignResult result = {.summary = summary_};
    for (DefectIndex::Entry& entry : defects_.ToReport()) {
      const bool is_known = entry.origin == DefectIndex::Origin::kBaseline;
      (is_known ? result.summary.known
                : result.summary.findings)[entry.finding.id] =
          entry.hits_this_run;
      if (!is_known) result.findings.push_back(std::move(entry.finding));
    }
    result.summary.seconds = Seconds();
    result.summary.cpu_seconds = CpuSeconds() - cpu_at_start_;
    status_.Update(WriteSummary(config_.out, result.summary));
    MISFOLD_RETURN_IF_ERROR(status_);
    return result;
  }

  const CampaignConfig& config_;
  CampaignObserver& observer_;
  std::mutex observer_mutex_;
  const absl::Time start_ = absl::Now();
  const double cpu_at_start_ = CpuSeconds();
  const Warn notice_ = [this](const std::string& message) { Notice(message); };
  TimeLimit limit_{[this] { return observer_.interrupted(); }};
  DefectIndex defects_;
  std::deque<DialectSearch> searches_;
  const Path corpus_folder_ =
      config_.corpus.empty() ? config_.out / "corpus" : config_.corpus;
  bool corpus_grows_ = true;
  uint64_t stream_offset_ = 0;
  std::atomic<int64_t> claimed_ = 0;
  std::atomic<bool> failed_ = false;

  std::mutex mutex_;  // For the rest.
  std::condition_variable job_ended_;
  int running_jobs_ = 0;
  Summary summary_;
  absl::Status status_;
};

}  // namespace

bool IsInconclusive(const CampaignResult& result) {
  return CheckedTooLittle(result.summary) || result.summary.unfinished > 0 ||
         !result.gaps.empty() ||
         (result.summary.expects_rewrite && !result.summary.rewrote);
}

absl::StatusOr<CampaignResult> RunCampaign(const CampaignConfig& config,
                                           CampaignObserver& observer) {
  return Campaign(config, observer).Run();
}

}  // namespace misfold
