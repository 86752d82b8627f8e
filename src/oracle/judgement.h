// Goes through the stages of an answer and finds the first that is wrong. How
// two results are compared is left to a Reference.

#ifndef MISFOLD_ORACLE_JUDGEMENT_H_
#define MISFOLD_ORACLE_JUDGEMENT_H_

#include "absl/functional/function_ref.h"
#include "ir/builder.h"
#include "oracle/verdict.h"

namespace misfold {

// The results of the original graph on some sets of inputs, and a way to
// compare other results with them.
class Reference {
 public:
  virtual ~Reference() = default;

  virtual Basis basis() const = 0;
  // Evaluates the original. It is called again when a stage has more
  // allowances.
  virtual absl::Status Start(const Allowances& allowances) = 0;
  virtual Tensors Expected(size_t set) const = 0;
  // Evaluates a rewritten graph, which must outlive this object.
  virtual absl::Status TakeGraph(const Graph& rewritten) = 0;
  // The results of the last graph taken.
  virtual Tensors Rewritten(size_t set) const = 0;
  // Compares those results, or else `executed`, which came from running it.
  virtual absl::StatusOr<Comparison> Compare(size_t set,
                                             const Tensors* executed) = 0;
};

// First without allowances. If values differ, then with those of the target.
Verdict JudgeAgainst(
    absl::FunctionRef<std::unique_ptr<Reference>()> make_reference,
    const Graph& graph, const Answer& answer, absl::Span<const Tensors> inputs);

// Why results with these counts are not judged, or empty if they are.
absl::string_view WhyNotJudged(absl::Span<const Tally> output_tallies);

}  // namespace misfold

#endif  // MISFOLD_ORACLE_JUDGEMENT_H_
