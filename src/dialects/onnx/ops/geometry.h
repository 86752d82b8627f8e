// Where the windows of ONNX's convolutions and pools lie.

#ifndef MISFOLD_DIALECTS_ONNX_OPS_GEOMETRY_H_
#define MISFOLD_DIALECTS_ONNX_OPS_GEOMETRY_H_

#include "dialects/onnx/ops/schema.h"

namespace misfold::onnx_ops {

inline constexpr int kBatchAndChannel = 2;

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
  // What ceil_mode adds beyond the padding.
  Ints overhang;
  bool drops_last_window = false;
  std::vector<LooseAxis> loose_axes;
};

// From the attributes alone, without auto_pad and ceil_mode.
absl::StatusOr<Geometry> StatedGeometry(const Site& site, Value x,
                                        const Ints& kernel);
// With them, for all but ConvTranspose.
absl::StatusOr<Geometry> ForwardGeometry(const Site& site, Value x,
                                         const Ints& kernel);

bool PadsToSame(const Site& site);
// Splits `total` between the ends of axis `d`, as auto_pad says.
void SharePadding(const Site& site, int64_t total, int d, Attributes& window);
Ints SpatialDims(const Ints& dims);

}  // namespace misfold::onnx_ops

#endif  // MISFOLD_DIALECTS_ONNX_OPS_GEOMETRY_H_
