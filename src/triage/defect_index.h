// The defects that a campaign knows, shared by its jobs and kept on disk.

#ifndef MISFOLD_TRIAGE_DEFECT_INDEX_H_
#define MISFOLD_TRIAGE_DEFECT_INDEX_H_

#include <functional>
#include <mutex>
#include <optional>

#include "absl/functional/function_ref.h"
#include "findings/store.h"

namespace misfold {

class DefectIndex {
 public:
  enum class Origin { kBaseline, kEarlierRun, kThisRun };

  // What is needed to recognize a defect.
  struct Signature {
    std::string id;
    Symptom symptom;
    Pattern pattern;
    Options options;
    // The defect depends on the state of memory, as when a kernel reads
    // uninitialized bytes. Running it again neither confirms it nor finds its
    // pass.
    bool is_erratic = false;
    // It needs an option, a pass run alone, or a degenerate graph.
    bool hurts_few = false;
    // Another signature with this id and symptom came first.
    bool is_alias = false;
  };
  using Signatures = std::shared_ptr<const std::vector<Signature>>;

  struct Entry {
    Finding finding;
    Origin origin;
    int64_t hits_this_run = 0;
    int64_t hits_on_disk = 0;
    int plainer_case_tries = 0;
  };

  // `on_new` is called for each finding that this run is the first to store.
  DefectIndex(const Path& out, std::function<void(const Finding&)> on_new)
      : findings_folder_(out / "findings"), on_new_(std::move(on_new)) {}

  // Takes in findings that are already on disk.
  void Load(std::vector<StoredFinding> findings, Origin origin);

  // A snapshot of the known defects. Later changes do not affect it.
  Signatures signatures() const;
  bool Knows(const std::string& id) const;
  // The id of the baseline's finding that has the same planted faults as
  // `options`, if there is one. Once one finding of a planted fault is
  // accepted, all others count as hits on it.
  std::optional<std::string> AcceptedFault(const Options& options) const;
  void CountHit(const std::string& id);
  // Adds another pattern by which to recognize a known defect.
  void AddAlias(Signature signature);

  // Stores a finding, or counts a hit if its id is known.
  absl::Status Add(Finding finding);
  // Merges finding `id` of this run into `into`, which turned out to be the
  // same defect.
  absl::Status Fold(const std::string& id, const std::string& into);

  // Whether to try to replace this finding's case, which needs non-default
  // options, by one that needs none. True only a few times for each finding.
  bool ClaimPlainerCase(const std::string& id);
  // Whether this run stored the finding, with a milder verdict than `kind`.
  bool HasMilderCase(const std::string& id, Kind kind) const;
  absl::Status ReplaceCase(Finding finding);

  // Brings the counts of hits on disk up to date.
  absl::Status Flush();
  // The entries that this run has hit, worst first.
  std::vector<Entry> Hit() const;
  // The same, with those of earlier runs that the baseline lacks.
  std::vector<Entry> ToReport() const;
  // How many of them are not in the baseline.
  int64_t CountNew() const;
  const Path& findings_folder() const { return findings_folder_; }

 private:
  std::vector<Entry> Ranked(
      absl::FunctionRef<bool(const Entry&)> is_wanted) const;
  // The caller holds the lock.
  std::optional<std::string> FindAcceptedFault(const Options& options) const;
  void Remember(Signature signature);

  const Path findings_folder_;
  const std::function<void(const Finding&)> on_new_;
  mutable std::mutex mutex_;
  std::map<std::string, Entry> entries_;
  Signatures signatures_ = std::make_shared<const std::vector<Signature>>();
};

}  // namespace misfold

#endif  // MISFOLD_TRIAGE_DEFECT_INDEX_H_
