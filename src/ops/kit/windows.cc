#include "ops/kit/windows.h"

#include "ops/common.h"
#include "ops/kit/axes.h"
#include "ops/window.h"

namespace misfold::kit {
namespace {

Lowered CoreConvolution(Value x, Value kernel, Value bias, Attributes window,
                        int64_t groups) {
  MISFOLD_REQUIRE(kernel.type() == x.type(),
                  "its weights must have the input's type");
  MISFOLD_REQUIRE(kernel.count() > 0, "its weights are empty");
  window.insert(window.end(), {Sequence(x.rank()),
                               Sequence(x.rank()),
                               Sequence(x.rank()),
                               {groups},
                               {1}});
  const Value result =
      x.Core("convolution", {kernel},
             {.attributes = std::move(window), .shape = Shape(x.type())});
  if (!bias) return result;
  MISFOLD_RETURN_IF_ERROR(RequireShape("the bias", bias.shape(),
                                       Shape(x.type(), {kernel.size(0)})));
  return result + bias.Along(1, x.rank());
}

Value Pooled(Value x, absl::string_view op, const Geometry& geometry) {
  Attributes window = NeutralWindow(kBatchAndChannel);
  for (int f = 0; f < kWindowFieldCount; ++f)
    window[f] = Concat(window[f], geometry.window[f]);
  for (size_t d = 0; d < geometry.overhang.size(); ++d)
    window[kWindowHigh][kBatchAndChannel + d] += geometry.overhang[d];
  return geometry.Placed(x.Windowed(op, std::move(window)));
}

// How many cells of each window count.
Value CellCounts(Value x, Geometry geometry, bool with_padding) {
  Ints dims = Concat({1, 1}, SpatialDims(x.dims()));
  for (size_t d = 0; with_padding && d < geometry.overhang.size(); ++d)
    dims[kBatchAndChannel + d] +=
        std::exchange(geometry.window[kWindowLow][d], 0) +
        std::exchange(geometry.window[kWindowHigh][d], 0);
  return Pooled(x.Scalar(1).As(DType::kS32).BroadcastTo(dims), "add", geometry);
}

// The element at offset `cell` of every window.
Value CellOfEachWindow(Value x, Value filler, const Geometry& geometry,
                       const Ints& cell) {
  const Attributes& window = geometry.window;
  for (int d = 0; d < std::ssize(cell); ++d) {
    const int64_t axis = kBatchAndChannel + d;
    const int64_t start = cell[d] * window[kWindowDilation][d];
    x = PaddedWith(filler, x, axis, window[kWindowLow][d],
                   window[kWindowHigh][d] + geometry.overhang[d]);
    x = x.Sliced(axis, start, start + x.size(axis) - geometry.reach(d) + 1,
                 window[kWindowStride][d]);
  }
  return x;
}

}  // namespace

Lowered Convolution(Value x, Value weights, Value bias,
                    const WindowOptions& options, int64_t groups) {
  MISFOLD_ASSIGN_OR_RETURN(const Geometry geometry,
                           ForwardGeometry(options, x));
  MISFOLD_ASSIGN_OR_RETURN(
      const Value result,
      CoreConvolution(x, weights, bias, geometry.window, groups));
  return geometry.Placed(result);
}

Lowered TransposedConvolution(Value x, Value weights, Value bias,
                              const WindowOptions& options, int64_t groups,
                              const TransposedSizes& sizes) {
  const Ints& kernel = options.kernel;
  const bool pads_to_same = options.padding != Padding::kStated;
  MISFOLD_ASSIGN_OR_RETURN(Geometry geometry, StatedGeometry(options, x));
  MISFOLD_ASSIGN_OR_RETURN(
      const Ints extra,
      ListOrFill("output_padding", sizes.extra, std::ssize(kernel), 0));
  MISFOLD_ASSIGN_OR_RETURN(
      const Ints wanted,
      ListOrFill("output_shape", sizes.wanted, std::ssize(kernel), 0));
  Attributes& window = geometry.window;
  for (int d = 0; d < std::ssize(kernel); ++d) {
    const int64_t size = x.size(kBatchAndChannel + d);
    const int64_t stride = window[kWindowStride][d];
    MISFOLD_REQUIRE(
        extra[d] >= 0 &&
            extra[d] < std::max(stride, window[kWindowDilation][d]),
        "output_padding must be less than the stride or the dilation");
    const int64_t full = (size - 1) * stride + geometry.reach(d) + extra[d];
    if (pads_to_same && wanted[d] == 0 && full < size * stride)
      return Unsupported("ONNX leaves the size of this ConvTranspose open");
    if (wanted[d] != 0 || pads_to_same)
      SharePadding(options.padding,
                   full - (wanted[d] != 0 ? wanted[d] : size * stride), d,
                   window);
    MISFOLD_REQUIRE(full > window[kWindowLow][d] + window[kWindowHigh][d],
                    "its pads leave no element");
    window[kWindowLow][d] = geometry.reach(d) - 1 - window[kWindowLow][d];
    window[kWindowHigh][d] =
        geometry.reach(d) - 1 - window[kWindowHigh][d] + extra[d];
    window[kWindowReversal][d] = 1;
  }
  std::swap(window[kWindowStride], window[kBaseDilation]);
  const int64_t inputs = weights.size(0);
  const int64_t outputs = weights.size(1);
  MISFOLD_REQUIRE(groups >= 1 && inputs % groups == 0,
                  "group must divide the input channels");
  const Value swapped =
      weights.Reshaped({groups, inputs / groups, outputs, Product(kernel)})
          .Transposed({0, 2, 1, 3})
          .Reshaped(Concat({groups * outputs, inputs / groups}, kernel));
  return CoreConvolution(x, swapped, bias, std::move(window), groups);
}

Lowered MaxPool(Value x, const WindowOptions& options) {
  MISFOLD_ASSIGN_OR_RETURN(const Geometry geometry,
                           ForwardGeometry(options, x));
  const Value cells = CellCounts(x, geometry, /*with_padding=*/false);
  return Pooled(x, "maximum", geometry)
      .WithSpecialsMarked()
      .OnlyWhere(cells > 0);
}

Lowered AveragePool(Value x, const WindowOptions& options,
                    bool counts_padding) {
  MISFOLD_ASSIGN_OR_RETURN(const Geometry geometry,
                           ForwardGeometry(options, x));
  const Value cells = CellCounts(x, geometry, counts_padding);
  return (Pooled(x, "add", geometry) / cells.As(x.type())).OnlyWhere(cells > 0);
}

Lowered SumPool(Value x, const WindowOptions& options) {
  MISFOLD_ASSIGN_OR_RETURN(const Geometry geometry,
                           ForwardGeometry(options, x));
  return Pooled(x, "add", geometry);
}

Lowered LabelsOfMaxima(Value x, Value labels, const WindowOptions& options) {
  MISFOLD_ASSIGN_OR_RETURN(const Geometry geometry,
                           ForwardGeometry(options, x));
  constexpr int64_t kMostCells = 1 << 12;
  MISFOLD_LIMIT(Product(options.kernel) <= kMostCells,
                "its window is beyond the limit of ", kMostCells, " cells");
  const Value none = labels.Scalar(-1);
  Value best = x.Scalar(0);
  Value winner = none;
  Ints cell(options.kernel.size(), 0);
  for (bool more = true; more; more = Advance(cell, options.kernel)) {
    const Value rival = CellOfEachWindow(x, x.Scalar(0), geometry, cell);
    const Value label = CellOfEachWindow(labels, none, geometry, cell);
    const Value is_first = winner == none;
    const Value wins =
        (label != none) & is_first.Choose(is_first, rival > best);
    best = wins.Choose(rival, best);
    winner = wins.Choose(label, winner);
  }
  return geometry.Placed(winner.OnlyWhere(winner != none))
      .SpecialWith(Pooled(x, "maximum", geometry));
}

Lowered GlobalPool(Value x, bool averages) {
  MISFOLD_REQUIRE(
      x.rank() > kBatchAndChannel && Product(SpatialDims(x.dims())) > 0,
      "its input needs spatial dimensions that are not empty");
  const Ints axes = SpatialDims(Sequence(x.rank()));
  return averages ? x.Mean(axes)
                  : x.Reduced("maximum", axes).WithSpecialsMarked();
}

}  // namespace misfold::kit
