#include "dialects/onnx/ops/geometry.h"

#include "ops/common.h"
#include "ops/window.h"

namespace misfold::onnx_ops {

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

absl::StatusOr<Geometry> StatedGeometry(const Site& site, Value x,
                                        const Ints& kernel) {
  const int count = x.rank() - kBatchAndChannel;
  MISFOLD_REQUIRE(count >= 1,
                  "its input needs a batch, a channel and a spatial dimension");
  MISFOLD_RETURN_IF_ERROR(RequireEntries("the kernel", kernel, count));
  MISFOLD_REQUIRE(
      site.List("kernel_shape").empty() || site.List("kernel_shape") == kernel,
      "kernel_shape is not that of the weights");
  Geometry geometry = {NeutralWindow(count), Ints(count, 0)};
  Attributes& window = geometry.window;
  window[kWindowSize] = kernel;
  MISFOLD_ASSIGN_OR_RETURN(window[kWindowStride],
                           site.ListOr("strides", count, 1));
  MISFOLD_ASSIGN_OR_RETURN(window[kWindowDilation],
                           site.ListOr("dilations", count, 1));
  MISFOLD_ASSIGN_OR_RETURN(const Ints pads, site.ListOr("pads", 2 * count, 0));
  MISFOLD_REQUIRE(site.Choice("auto_pad") == "NOTSET" ||
                      absl::c_count(pads, 0) == std::ssize(pads),
                  "it has both pads and auto_pad");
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

void SharePadding(const Site& site, int64_t total, int d, Attributes& window) {
  const int64_t needed = std::max<int64_t>(total, 0);
  window[kWindowLow][d] = site.Choice("auto_pad") == "SAME_UPPER"
                              ? needed / 2
                              : needed - needed / 2;
  window[kWindowHigh][d] = total - window[kWindowLow][d];
}

bool PadsToSame(const Site& site) {
  return site.Choice("auto_pad") == "SAME_UPPER" ||
         site.Choice("auto_pad") == "SAME_LOWER";
}

absl::StatusOr<Geometry> ForwardGeometry(const Site& site, Value x,
                                         const Ints& kernel) {
  MISFOLD_ASSIGN_OR_RETURN(Geometry geometry, StatedGeometry(site, x, kernel));
  Attributes& window = geometry.window;
  for (int d = 0; d < std::ssize(kernel); ++d) {
    const int64_t size = x.size(kBatchAndChannel + d);
    const int64_t stride = window[kWindowStride][d];
    if (PadsToSame(site)) {
      const int64_t total =
          (size - 1) / stride * stride + geometry.reach(d) - size;
      SharePadding(site, std::max<int64_t>(total, 0), d, window);
      // Runtimes agree that a single spare element lies at the end.
      if (total < -1) {
        geometry.loose_axes.push_back({kBatchAndChannel + d, stride, -total});
        window[kWindowStride][d] = 1;
      }
    }
    const int64_t room = size + window[kWindowLow][d] + window[kWindowHigh][d] -
                         geometry.reach(d);
    // With auto_pad, ONNX's sizes for ceil_mode are those without it.
    const bool rounds_up =
        site.Int("ceil_mode") != 0 && site.Choice("auto_pad") == "NOTSET";
    MISFOLD_REQUIRE(room > (rounds_up ? -stride : -1),
                    "its window is larger than the padded input");
    if (room < 0) geometry.overhang[d] = -room;
    if (room < 0 || !rounds_up || room % stride == 0) continue;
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

}  // namespace misfold::onnx_ops
