// Where the windows of convolutions and pools lie.

#ifndef MISFOLD_OPS_KIT_GEOMETRY_H_
#define MISFOLD_OPS_KIT_GEOMETRY_H_

#include "ops/kit/schema.h"

namespace misfold::kit {

inline constexpr int kBatchAndChannel = 2;

// With kSameUpper and kSameLower, the result has one element for each stride.
// They put an odd cell of padding at the end, or at the start.
enum class Padding { kStated, kSameUpper, kSameLower };

// A window over the spatial axes of an array [batch, channel, spatial...]. An
// empty list stands for neutral entries.
struct WindowOptions {
  Ints kernel;
  Ints strides;
  Ints dilations;
  // All beginnings, and then all ends.
  Ints pads;
  Padding padding = Padding::kStated;
  // Whether a last window may reach beyond the padding.
  bool rounds_up = false;
};

// The window along the spatial axes, in the fields of a core op.
struct Geometry {
  // An axis of SAME padding whose windows leave `spare` elements over. ONNX
  // does not say whether those lie at the end or are split between both ends,
  // so `window` has stride 1 there, and Placed picks among its results.
  struct LooseAxis {
    int axis;
    int64_t stride;
    int64_t spare;
  };

  int64_t reach(int d) const {
    return (window[kWindowSize][d] - 1) * window[kWindowDilation][d] + 1;
  }
  // The op's result, from that of the core op.
  Value Placed(Value result) const;

  Attributes window;
  // What rounding up adds beyond the padding.
  Ints overhang;
  bool drops_last_window = false;
  std::vector<LooseAxis> loose_axes;
};

// From the lists alone, without `padding` and `rounds_up`.
absl::StatusOr<Geometry> StatedGeometry(const WindowOptions& options, Value x);
// With them, for all but a transposed convolution.
absl::StatusOr<Geometry> ForwardGeometry(const WindowOptions& options, Value x);

// Splits `total` between the ends of axis `d`.
void SharePadding(Padding padding, int64_t total, int d, Attributes& window);
Ints SpatialDims(const Ints& dims);

}  // namespace misfold::kit

#endif  // MISFOLD_OPS_KIT_GEOMETRY_H_
