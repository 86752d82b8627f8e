// An input whose model leaves some sizes open, as `x[N,3]` does. The graph has
// one choice of those sizes. The target sees only the names, and so must be
// right for that choice too.

#ifndef MISFOLD_OPS_OPEN_SIZES_H_
#define MISFOLD_OPS_OPEN_SIZES_H_

#include <vector>

#include "ir/op.h"

namespace misfold {

inline constexpr absl::string_view kOpenInput = "OpenInput";

// The fields after the parameter's number.
enum OpenInputField {
  kOpenAxes = 1,
  kNaming,
  // How a shape that holds one of these sizes is computed from the input.
  kShapeSpelling,
  // Whether the model still states the sizes of its outputs. Exporters do that
  // when only the inputs' axes were marked as dynamic.
  kFixedOutputs,
};

enum class Naming {
  kDistinct,  // Each open axis has a name of its own.
  kBySize,    // Axes of one size share a name.
  kNone,
};

// The ways in which exporters put a shape together.
enum class ShapeSpelling {
  kConstant,    // It is not computed.
  kGathered,    // Each size is gathered as a list of one.
  kUnsqueezed,  // Each size is gathered as a scalar, and then gets an axis.
  kSliced,      // Each size is sliced from the input's shape.
  kNarrowed,    // The sizes pass through 32-bit integers.
  kFlattened,   // The finished list is reshaped to one axis.
};
inline constexpr int kShapeSpellings = 6;

// `ops` must have parameter.
void AddOpenInputOp(std::vector<Op>& ops);

inline bool IsOpenInput(const Node& node) {
  return node.op->name == kOpenInput;
}

// Makes a parameter an open input.
void LeaveOpen(Ints axes, Naming naming, ShapeSpelling spelling,
               Node& parameter);

}  // namespace misfold

#endif  // MISFOLD_OPS_OPEN_SIZES_H_
