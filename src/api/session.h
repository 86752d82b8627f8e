// misfold's commands as functions that take options, return results and print
// nothing. The command line and linked passes both call them.
//
//   absl::StatusOr<CheckResult> result = Session().Check(
//       {.subject = {.graph = {"model.onnx"}}, .target = {"onnxruntime"}});

#ifndef MISFOLD_API_SESSION_H_
#define MISFOLD_API_SESSION_H_

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "campaign/campaign.h"
#include "cases/case_file.h"
#include "export/export.h"
#include "export/script_run.h"
#include "findings/check_result.h"
#include "findings/store.h"
#include "inputs/input_uses.h"
#include "search/corpus_folder.h"
#include "triage/replay.h"

namespace misfold {

// The optimizer under test.
struct TargetChoice {
  // `stored_label` is the target that a case names, if any.
  absl::StatusOr<TargetSpec> Spec(const std::string& stored_label = "") const;

  // NAME[@VERSION]. If empty, the one that the case names. A campaign then
  // takes `sample`.
  std::string label;
  // As in --set KEY=VALUE.
  Options settings;
  // If set, it replaces `label` and `settings`: it makes a target that runs in
  // this process, for graphs of the given dialect.
  std::function<std::unique_ptr<Target>(const Dialect&)> make;
};

using InputRanges = std::map<std::string, NumberRange>;

// A graph and its inputs. Without inputs, those in the JSON file beside the
// graph are taken, or else misfold generates some.
struct Subject {
  GraphSource graph;
  // JSON, .npy, .npz, a test_data_set folder, or "-".
  Path inputs;
  // Inputs in memory, used instead of `inputs`.
  std::vector<NamedArray> arrays;
  // Sizes of open dimensions. Check, Diff and Reduce try several sizes for
  // those that neither this nor the inputs give.
  DimensionSizes dims;
  // The range of values to generate for an input, by its name.
  InputRanges ranges;
  // Whether to spend seconds on a proof, and not only a moment.
  bool needs_proof = false;
};

struct CheckRequest {
  Subject subject;
  TargetChoice target;
  // Whether to fill CheckResult::layers.
  bool layers = false;
};

struct DiffRequest {
  Subject before;
  // If it has neither a path nor bytes, `before` is a compiler's dump, and each
  // pass in it is judged.
  GraphSource after;
  bool layers = false;
  // Runs `before`, if that is a program. By default an installed one does.
  TargetChoice loader;
};

struct ReduceRequest {
  Subject subject;
  TargetChoice target;
  // Where findings go.
  Path out;
  // Whether `overflow` and `float-special` fail too.
  bool strict = false;
};

struct FuzzRequest {
  TargetChoice target;
  // Its `open_target` is ignored, since `target` says what to open.
  CampaignConfig campaign;
};

struct ReplayRequest {
  // Findings or cases.
  Path folder;
  // Each is NAME[@VERSION]. If there is none, each finding runs on its own.
  std::vector<std::string> targets;
  Options settings;
  bool strict = false;
  // Whether to find out who meets each failure, which takes more runs.
  bool explain = false;
};

struct AcceptRequest {
  // Each is a finding's folder, or a folder of findings.
  std::vector<Path> findings;
  Path baseline;
  std::string note;
};

struct ExportRequest {
  Path finding;
  // One of kExportFormats.
  std::string format;
  // For an issue: the NAME[@VERSION] that runs its script. By default, any.
  std::string runner;
  Weights weights = Weights::kRefuse;
};

struct EvalResult {
  Graph graph;
  Tensors inputs;
  bool inputs_are_made_up = false;
  Tensors outputs;
};

struct ReduceResult {
  enum class End { kReduced, kNothingToReduce, kNotRepeatable, kStopped };

  End end = End::kReduced;
  // The verdict on the case as it was given.
  CheckResult check;
  // For kNotRepeatable: what the second run gave.
  Kind second_kind = Kind::kNone;
  // One for each defect, with the folder that it was saved in.
  std::vector<StoredFinding> findings;
  // For kStopped: the folder of the best case so far.
  Path unfinished;
};

struct TriageResult {
  // Worst first.
  std::vector<StoredFinding> findings;
  // How many could not be read. The observer gets a notice of each.
  int damaged = 0;
};

// One finding on one target.
struct TargetReplay : Replayed {
  std::string target;
  // Set for a failure, with ReplayRequest::explain.
  Conditions conditions;
  bool is_degenerate = false;
};

struct ReplayResult : TriageResult {
  // Those of the request, with their versions.
  std::vector<std::string> targets;
  // For each finding, one for each target.
  std::vector<std::vector<TargetReplay>> replays;
};

struct ExportResult : Exported {
  // For an issue: the scripts that were tried.
  std::vector<ScriptRun> runs;
};

struct InstallableTarget {
  std::string name;
  std::string summary;
  // Those that are set up, newest first.
  std::vector<std::string> versions;
};

class SessionObserver : public CampaignObserver {
 public:
  // What is being done now, such as "reading model.onnx".
  virtual void OnActivity(const std::string& /*activity*/) {}
  // Called once the work can stop cleanly. After that, `interrupted` is polled.
  virtual void OnInterruptible() {}
  virtual void OnAccepted(const Finding& /*finding*/) {}
};

// Errors are InvalidArgument for bad input, Unimplemented for what misfold
// lacks, and Unavailable if the target cannot start. A finding is a result, not
// an error.
class Session {
 public:
  Session() = default;
  // `observer` must outlive the session.
  explicit Session(SessionObserver& observer) : observer_(&observer) {}
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;

  // Evaluates a graph with the reference interpreter.
  absl::StatusOr<EvalResult> Eval(const Subject& subject);
  // Judges what a target does to one graph.
  absl::StatusOr<CheckResult> Check(const CheckRequest& request);
  // Judges whether two graphs compute the same.
  absl::StatusOr<CheckResult> Diff(const DiffRequest& request);
  // Reduces a graph that the target gets wrong, and saves its findings.
  absl::StatusOr<ReduceResult> Reduce(const ReduceRequest& request);
  // Runs a campaign, and writes its reports for CI.
  absl::StatusOr<CampaignResult> Fuzz(const FuzzRequest& request);
  // Combines the folders of campaigns in `out`, and writes its reports for CI.
  absl::StatusOr<CampaignResult> Merge(const std::vector<Path>& folders,
                                       const Path& out);
  // Keeps one grown seed for each rewrite that the target makes.
  absl::StatusOr<Minimized> MinimizeCorpus(const Path& corpus,
                                           const TargetChoice& target);

  // Reads a folder of findings. It is an error if all of them are damaged.
  absl::StatusOr<TriageResult> Triage(const Path& folder);
  // Runs stored findings again.
  absl::StatusOr<ReplayResult> Replay(const ReplayRequest& request);
  // Copies findings into a baseline. A damaged one is an error, after the
  // others were copied.
  absl::Status Accept(const AcceptRequest& request);
  // Gives a finding in a form that needs no misfold.
  static absl::StatusOr<ExportResult> Export(const ExportRequest& request);

  // Installs or repairs a target, and returns it as NAME@VERSION.
  absl::StatusOr<std::string> Setup(const TargetChoice& target);
  static std::vector<InstallableTarget> Targets();
  // Starts a target, and returns what it says of itself, such as its options.
  static absl::StatusOr<TargetInfo> Describe(const TargetChoice& target);

 private:
  Warn Notices() const;
  absl::StatusOr<CampaignResult> Report(absl::StatusOr<CampaignResult> result,
                                        const Path& out);

  SessionObserver silent_;
  SessionObserver* observer_ = &silent_;
};

}  // namespace misfold

#endif  // MISFOLD_API_SESSION_H_
