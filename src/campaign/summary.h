// What a campaign did, as in summary.json.

#ifndef MISFOLD_CAMPAIGN_SUMMARY_H_
#define MISFOLD_CAMPAIGN_SUMMARY_H_

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "support/files.h"

namespace misfold {

using Counts = std::map<std::string, int64_t>;

struct Summary {
  // Adds another job's or shard's counts.
  void Add(const Summary& other);

  std::string target;
  int64_t seed = 0;
  // Each graph is either checked or skipped.
  int64_t graphs = 0;
  int64_t checked = 0;
  Counts skipped;
  // For each reason, one whole message.
  std::map<std::string, std::string> skip_examples;
  // How many graphs each stage changed.
  Counts changed;
  // Differences of the kinds that fail only a strict run.
  Counts tolerated;
  // Hits of the defects that fail this run, and of those in the baseline.
  Counts findings;
  Counts known;
  // The baseline's findings that passed when they were replayed.
  std::vector<std::string> fixed;
  // The kinds of rewrite that were seen, and the pairs of ops that no graph
  // had. The pairs are known once a job has ended.
  std::set<std::string> rewrites;
  std::optional<std::set<std::string>> untried_pairs;
  // How many graphs earlier runs in the same folder ran.
  int64_t resumed_after = 0;
  double seconds = 0;
  double cpu_seconds = 0;
  // For each allowance, how many graphs passed only because of it.
  Counts allowances;
  // As in --shard I/N.
  int64_t shard = 0;
  int64_t shard_count = 1;
  // How many failing cases were not yet reduced when the run stopped
  // (triage/unfinished.h).
  int64_t unfinished = 0;
  // The rules that the target knows, and the graphs on which each fired.
  std::set<std::string> rules;
  Counts fired;
  // Whether the target changed any graph, and whether the user gave models that
  // it should change (--like).
  bool rewrote = false;
  bool expects_rewrite = false;
  // The jobs' time on the clock: generating, in the target, judging, and
  // reducing with the runs that this takes.
  Counts microseconds;
  // How many graphs the target was sent for reducing.
  int64_t reducing_runs = 0;
  // With --prove: how many rewrites were proved, refuted, or left open for each
  // cause. And for each rule, how many of the proved ones it fired on.
  Counts proofs;
  Counts proved;
};

// The known rules that never fired. "No findings" says nothing of those.
std::vector<std::string> NeverFired(const Summary& summary);

// Whether nearly all graphs were skipped, so that the run shows nothing.
bool CheckedTooLittle(const Summary& summary);

absl::Status WriteSummary(const Path& out, const Summary& summary);
absl::StatusOr<Summary> ReadSummary(const Path& out);

}  // namespace misfold

#endif  // MISFOLD_CAMPAIGN_SUMMARY_H_
