// The result of `check` or `diff` on one graph.

#ifndef MISFOLD_FINDINGS_CHECK_RESULT_H_
#define MISFOLD_FINDINGS_CHECK_RESULT_H_

#include <string>
#include <vector>

#include "findings/finding.h"
#include "proof/proof.h"
#include "support/json_value.h"

namespace misfold {

// The largest errors among the elements of a tensor.
struct Deviation {
  // Both must have as many elements. Unspecified ones are left out, and a NaN
  // on one side only is an infinite error.
  static Deviation Between(const Tensor& expected, const Tensor& actual);
  void Add(const Deviation& other);

  double absolute = 0;
  // Relative to the expected element. Elements where that is zero are left out.
  double relative = 0;
};

// For each output, on the verdict's inputs. Empty if no values were compared.
std::vector<Deviation> OutputErrors(const Verdict& verdict);

struct SizeVerdict {
  DimensionSizes dims;
  Kind kind = Kind::kNone;
  Skip skipped;
};

struct LayerError {
  std::string tensor;
  std::string op;
  Shape shape;
  // The tensor of the rewritten graph that matches it by value, or empty.
  std::string partner;
  Deviation error;
};

struct CheckResult {
  // The kind of its verdict is kNone if the graphs agree. That is a pass only
  // if the verdict's `skipped` is empty.
  Finding finding;
  std::vector<Deviation> errors;
  // One for each choice of sizes that misfold made.
  std::vector<SizeVerdict> sizes;
  std::vector<LayerError> layers;
  // Whether a user's program fails only as it was given, and not as its graph.
  bool needs_program = false;
  // For all sizes together.
  Proof proof;
  int64_t input_sets = 0;
};

// The fields of case.json, and `proof`, `errors`, `sizes` and `layers`.
JsonValue CheckResultValue(const CheckResult& result);

// "batch=2, length=7".
std::string DimsText(const DimensionSizes& dims);

}  // namespace misfold

#endif  // MISFOLD_FINDINGS_CHECK_RESULT_H_
