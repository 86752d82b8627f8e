#include "ops/kit/geometry.h"

#include "ops/common.h"
#include "ops/window.h"

namespace misfold::kit {

Value Geometry::Placed(Value result) const {
  for (const LooseAxis& loose : loose_axes) {
    const auto from = [&](int64_t start) {
      return result.Sliced(loose.axis, start,
                           start + result.size(loose.axis) - loose.spare,
                           loose.stride);
    };
    result = from(0).Or(from(loose.spare / 2)).Or(from((loose.spare + 1) / 2));
  }
  return result;
}

absl::StatusOr<Geometry> StatedGeometry(const WindowOptions& options, Value x) {
  const Ints& kernel = options.kernel;
  const int count = x.rank() - kBatchAndChannel;
  MISFOLD_REQUIRE(count >= 1,
                  "its input needs a batch, a channel and a spatial dimension");
  MISFOLD_RETURN_IF_ERROR(RequireEntries("the kernel", kernel, count));
  Geometry geometry = {NeutralWindow(count), Ints(count, 0)};
  Attributes& window = geometry.window;
  window[kWindowSize] = kernel;
  MISFOLD_ASSIGN_OR_RETURN(window[kWindowStride],
                           ListOrFill("strides", options.strides, count, 1));
  MISFOLD_ASSIGN_OR_RETURN(
      window[kWindowDilation],
      ListOrFill("dilations", options.dilations, count, 1));
  MISFOLD_ASSIGN_OR_RETURN(const Ints pads,
                           ListOrFill("pads", options.pads, 2 * count, 0));
  for (int d = 0; d < count; ++d) {
    window[kWindowLow][d] = pads[d];
    window[kWindowHigh][d] = pads[count + d];
    MISFOLD_REQUIRE(pads[d] >= 0 && pads[count + d] >= 0,
                    "its pads must not be negative");
    MISFOLD_REQUIRE(std::min({kernel[d], window[kWindowStride][d],
                              window[kWindowDilation][d],
                              x.size(kBatchAndChannel + d)}) >= 1,
                    "sizes, strides and dilations must be positive");
    MISFOLD_LIMIT(geometry.reach(d) <= kMaxAttribute,
                  "its window is beyond the limit of ", kMaxAttribute);
  }
  return geometry;
}

void SharePadding(Padding padding, int64_t total, int d, Attributes& window) {
  const int64_t needed = std::max<int64_t>(total, 0);
  window[kWindowLow][d] =
      padding == Padding::kSameUpper ? needed / 2 : needed - needed / 2;
  window[kWindowHigh][d] = total - window[kWindowLow][d];
}

absl::StatusOr<Geometry> ForwardGeometry(const WindowOptions& options,
                                         Value x) {
  const Ints& kernel = options.kernel;
  MISFOLD_ASSIGN_OR_RETURN(Geometry geometry, StatedGeometry(options, x));
  Attributes& window = geometry.window;
  for (int d = 0; d < std::ssize(kernel); ++d) {
    const int64_t size = x.size(kBatchAndChannel + d);
    const int64_t stride = window[kWindowStride][d];
    if (options.padding != Padding::kStated) {
      const int64_t total =
          (size - 1) / stride * stride + geometry.reach(d) - size;
      SharePadding(options.padding, std::max<int64_t>(total, 0), d, window);
      // Runtimes agree that a single spare element lies at the end.
      if (total < -1) {
        geometry.loose_axes.push_back({kBatchAndChannel + d, stride, -total});
        window[kWindowStride][d] = 1;
      }
    }
    const int64_t room = size + window[kWindowLow][d] + window[kWindowHigh][d] -
                         geometry.reach(d);
    MISFOLD_REQUIRE(room > (options.rounds_up ? -stride : -1),
                    "its window is larger than the padded input");
    if (room < 0) geometry.overhang[d] = -room;
    if (room < 0 || !options.rounds_up || room % stride == 0) continue;
    // A window that would start in the padding is left out.
    const bool starts_inside =
        (room / stride + 1) * stride < size + window[kWindowLow][d];
    geometry.overhang[d] = starts_inside ? stride - room % stride : 0;
    geometry.drops_last_window = geometry.drops_last_window || !starts_inside;
  }
  return geometry;
}

Ints SpatialDims(const Ints& dims) {
  return {dims.begin() + std::min<size_t>(dims.size(), kBatchAndChannel),
          dims.end()};
}

}  // namespace misfold::kit
