// The sliding window of reduce-window, select-and-scatter and convolution. Its
// fields are the first of the op's, in the order of WindowField.

#ifndef MISFOLD_OPS_WINDOW_H_
#define MISFOLD_OPS_WINDOW_H_

#include "absl/functional/function_ref.h"
#include "ops/common.h"

namespace misfold {

// A cell of the window that lies on padding, or on a hole of a dilated base.
inline constexpr int64_t kOnPadding = -1;

std::vector<Field> WindowFields(bool per_axis);

// A window over `rank` axes that changes nothing.
Attributes NeutralWindow(int rank);

// How many positions the window takes along each of `dims`.
absl::StatusOr<Ints> WindowPlaces(const Attributes& window, const Ints& dims);

// For each of `places` in row-major order, calls visit(place, offsets), with
// the offset of each window cell in an array of these dims and strides.
absl::Status ForEachWindow(
    const Attributes& window, const Ints& dims, const Ints& strides,
    const Ints& places, Evaluator& evaluator,
    absl::FunctionRef<void(int64_t, absl::Span<const int64_t>)> visit);

// The same for the elements that a reduction of `axes` combines.
void ForEachReduction(
    const Ints& axes, const Ints& dims,
    absl::FunctionRef<void(int64_t, absl::Span<const int64_t>)> visit);

// Gives the window a random size, stride, padding or dilation along `axis`,
// whose size is `size`.
void GenerateWindowAxis(Draft& draft, int axis, int64_t size, bool dilate,
                        Attributes& window);

}  // namespace misfold

#endif  // MISFOLD_OPS_WINDOW_H_
