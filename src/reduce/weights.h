// A user's weights, which must not reach a public tracker, and the made-up
// numbers that stand in for them. A case does not say where its numbers came
// from, so weights are told by how they look.

#ifndef MISFOLD_REDUCE_WEIGHTS_H_
#define MISFOLD_REDUCE_WEIGHTS_H_

#include "ir/file_editor.h"

namespace misfold {

enum class MadeUpStyle { kWhole, kPositive, kAllDigits };
inline constexpr std::array kMadeUpStyles = {
    MadeUpStyle::kWhole, MadeUpStyle::kPositive, MadeUpStyle::kAllDigits};

// Neighbouring values of `variant` give different numbers.
Tensor MadeUpNumbers(const Shape& shape, MadeUpStyle style, int variant);

// Whether a constant has too many numbers to be part of a formula, and these
// are neither a mask nor from MadeUpNumbers.
bool IsWeight(const Tensor& constant);
// Whether it also has many numbers with many digits. An input can be one: where
// a graph is cut, its inputs hold what was computed from the weights.
bool IsTrainedWeight(const Tensor& array);

// Whether it has any number that might be left of a weight, however small it
// is.
bool HasTellingNumber(const Tensor& array);

// Null unless the graph is as it was read, and its file can be edited.
const FileEditor* FileEditorOf(const Graph& graph);

// With those in bodies and the defaults of inputs.
Tensors ConstantsOf(const Graph& graph);

// Visits those constants, and the bound inputs.
absl::StatusOr<Graph> ReplaceArrays(const Graph& graph, ArrayReplacer replace);

}  // namespace misfold

#endif  // MISFOLD_REDUCE_WEIGHTS_H_
