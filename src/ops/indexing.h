// What gather and scatter share. Both place a window in an array once for each
// index vector; the windows lie side by side in gather's result and in
// scatter's updates.

#ifndef MISFOLD_OPS_INDEXING_H_
#define MISFOLD_OPS_INDEXING_H_

#include "absl/functional/function_ref.h"
#include "ops/common.h"

namespace misfold {

enum IndexingField {
  kWindowAxes,      // The axes of the windows' tensor that run within a window.
  kCollapsedAxes,   // The array's axes along which a window is one element.
  kIndexedAxes,     // The array's axis for each component of an index vector.
  kArrayBatchAxes,  // The array's axes that run along with...
  kIndexBatchAxes,  // ...these axes of the indices.
  kVectorAxis,      // The axis of the indices that holds the vectors.
  kSortedFlag,
  kIndexingFieldCount,
};

// The fields, for an op whose windows are in operand `windows` or kResult.
std::vector<Field> IndexingFields(int indices, int windows);

// The array's axes that a window runs along.
Ints WindowAxesOfArray(const Attributes& fields, int array_rank);

// The dimensions of the windows' tensor, given the window's size along each
// axis of the array.
absl::StatusOr<Ints> WindowsDims(const Attributes& fields, const Shape& array,
                                 const Shape& indices, const Ints& sizes);

struct WindowStart {
  // Along each axis of the array; it may lie outside.
  Ints position;
  // The marks (value/element.h) that the result inherits from the index vector.
  uint8_t marks = 0;
  // The offset of the window's first element in the windows' tensor.
  int64_t offset = 0;
};

// Visits every window. Returns false if the op declares its indices sorted and
// they are not.
bool ForEachWindowStart(const Attributes& fields, int array_rank,
                        const Tensor& indices, const Ints& windows_dims,
                        absl::FunctionRef<void(const WindowStart&)> visit);

struct GeneratedIndexing {
  Attributes fields;
  Ints sizes;
  NodeId indices;
};
GeneratedIndexing GenerateIndexing(Draft& draft, const Shape& array);

// Links the axes of the array (operand 0), the indices and the windows.
void LinkIndexing(const Attributes& fields, OperandShapes in, int indices,
                  int windows, int windows_rank, AxisLinks& links);

}  // namespace misfold

#endif  // MISFOLD_OPS_INDEXING_H_
