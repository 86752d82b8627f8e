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
#include "findings/check_result.h"
#include "findings/store.h"
#include "inputs/input_uses.h"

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

class SessionObserver : public CampaignObserver {
 public:
  // What is being done now, such as "reading model.onnx".
  virtual void OnActivity(const std::string& /*activity*/) {}
  // Called once the work can stop cleanly. After that, `interrupted` is polled.
  virtual void OnInterruptible() {}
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
  // Runs a campaign.
  absl::StatusOr<CampaignResult> Fuzz(const FuzzRequest& request);

 private:
  SessionObserver silent_;
  SessionObserver* observer_ = &silent_;
};

}  // namespace misfold

#endif  // MISFOLD_API_SESSION_H_
