// The smallest failing case of a reduction, and the test that a candidate must
// pass to take its place. Each Try and Consider gives whether it did.

#ifndef MISFOLD_REDUCE_BEST_CASE_H_
#define MISFOLD_REDUCE_BEST_CASE_H_

#include "absl/container/flat_hash_set.h"
#include "absl/time/time.h"
#include "reduce/cost.h"
#include "reduce/reducer.h"

namespace misfold {

// Sorted, and without names.
Graph Canonical(Graph graph);

class BestCase {
 public:
  BestCase(Target& target, CheckedCase checked, const ReduceHooks& hooks);

  Target& target() const { return target_; }
  const CheckedCase& checked() const { return best_; }
  const Graph& graph() const { return best_.graph; }
  const Options& options() const { return best_.options; }
  const Verdict& verdict() const { return best_.outcome.verdict; }
  const Symptom& symptom() const { return symptom_; }
  const Cost& cost() const { return cost_; }
  std::optional<Graph> BoundGraphBeforeFault() const;
  bool Stopped() const;

  bool TryOnce(const Graph& graph, const Options& options);
  bool Consider(Graph graph, bool must_be_smaller = true);
  bool TryInputs(const Tensors& inputs);
  // A candidate that fails in another way is no finding, since only the target
  // can tell whether the edited file is valid.
  bool TryAsItIs(const Graph& graph);
  // What earlier passes made of the graph may show the fault with fewer ops.
  bool StartLater();
  bool Adopt(absl::StatusOr<CheckedCase> candidate, bool is_blamed = true);
  // Traces and blames the best case, if that was deferred. Should it turn out
  // to be another defect, reduction goes back, and blames at each step. Returns
  // whether there may be more to reduce.
  bool Blame();

  void ForgetWhatWasTried() { tried_.clear(); }
  // An error ends the reduction.
  void Note(const absl::Status& status) { status_.Update(status); }
  absl::StatusOr<CheckedCase> Finish() &&;

 private:
  std::optional<CheckedCase> Screened(const Graph& graph,
                                      const Options& options);
  // Whether it fails as the best case does, and passes with that one's pass
  // switched off, where that can be done. If so, it is given that pass.
  bool NeedsSamePass(CheckedCase& screened);

  Target& target_;
  const ReduceHooks& hooks_;
  CheckedCase best_;
  Symptom symptom_;
  Cost cost_;
  // Whether a candidate gets a trace only if it is not right without one.
  bool screens_ = false;
  // Whether a candidate is taken without a trace, if it needs the same pass.
  bool defers_blame_ = false;
  // Set while `best_` has been taken in that way.
  std::optional<CheckedCase> last_blamed_;
  absl::Time deadline_ = absl::InfiniteFuture();
  absl::flat_hash_set<uint64_t> tried_;
  std::vector<Symptom> others_;
  absl::Status status_;
};

}  // namespace misfold

#endif  // MISFOLD_REDUCE_BEST_CASE_H_
