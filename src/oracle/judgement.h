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
  // Compares the original's results with those of the last graph taken. If
  // `executed` is not null, it compares those outputs instead, which came from
  // the target running that graph.
  virtual absl::StatusOr<Comparison> Compare(size_t set,
                                             const Tensors* executed) = 0;
};

// Judges first without allowances. If values differ, judges again with those
// that the target declares.
Verdict JudgeAgainst(
    absl::FunctionRef<std::unique_ptr<Reference>()> make_reference,
    const Graph& graph, const Answer& answer, absl::Span<const Tensors> inputs);

// The reason to skip a graph whose outputs have these counts, or kNone.
SkipReason WhyNotJudged(absl::Span<const Tally> output_tallies);
inline bool IsJudged(absl::Span<const Tally> output_tallies) {
  return WhyNotJudged(output_tallies) == SkipReason::kNone;
}

}  // namespace misfold

#endif  // MISFOLD_ORACLE_JUDGEMENT_H_
