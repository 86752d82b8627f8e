// Ops that resize images, as eager PyTorch's kernels for the CPU do.

#include "dialects/aten/ops/families.h"
#include "value/enclosure.h"

namespace misfold::aten {
namespace {

// One axis of an image, before and after.
struct Stretch {
  // The distance in the operand between neighbours in the result.
  double Step(DType type, bool aligns_corners = false) const {
    const auto ratio = [&](int64_t a, int64_t b) {
      return RoundTo(type, static_cast<double>(a) / static_cast<double>(b));
    };
    if (aligns_corners) return to > 1 ? ratio(from - 1, to - 1) : 0;
    return scale > 0 ? RoundTo(type, 1 / scale) : ratio(from, to);
  }
  int64_t Inside(double place) const {
    return static_cast<int64_t>(
        std::clamp(place, 0.0, static_cast<double>(from - 1)));
  }

  int64_t axis;
  int64_t from;
  int64_t to;
  // Zero if the call has none.
  double scale;
};

// F.interpolate has sizes, or else one scale that they follow from.
absl::Status ReadFunctionalSizes(const Call& call, Ints& sizes,
                                 std::vector<double>& scales) {
  const Argument factor = call.Scalar("scale_factor");
  const bool recomputes = call.Flag("recompute_scale_factor");
  sizes = call.Integers("size");
  MISFOLD_REQUIRE(factor.is_none()
                      ? !recomputes
                      : sizes.empty() && factor.kind != Argument::Kind::kBool,
                  "it needs a size or a scale_factor");
  for (int axis = 2; axis < call[0].rank(); ++axis) {
    scales.push_back(recomputes ? 0 : factor.number);
    const auto size = static_cast<double>(call[0].size(axis));
    if (!factor.is_none())
      sizes.push_back(Argument::Float(size * factor.number).integer());
  }
  return absl::OkStatus();
}

// The scales are an op's last parameters.
absl::StatusOr<std::vector<Stretch>> StretchesOf(const Call& call) {
  std::vector<double> scales;
  for (absl::string_view name :
       {"scales", "scales_d", "scales_h", "scales_w"}) {
    if (call.Has(name)) scales.push_back(call.Real(name));
  }
  const Value x = call[0];
  Ints sizes = call.Integers("output_size");
  if (call.Has("scale_factor"))
    MISFOLD_RETURN_IF_ERROR(ReadFunctionalSizes(call, sizes, scales));
  MISFOLD_REQUIRE(!sizes.empty() && sizes.size() == scales.size() &&
                      x.rank() == std::ssize(sizes) + 2 && x.count() > 0,
                  "it needs a batch of images, and a size for each axis");
  MISFOLD_RETURN_IF_ERROR(
      CheckShape(Shape(x.type(), Concat({x.size(0), x.size(1)}, sizes))));
  std::vector<Stretch> stretches;
  for (int64_t k = 0; k < std::ssize(sizes); ++k) {
    const double scale = scales[k];
    MISFOLD_REQUIRE(sizes[k] > 0 && (scale == 0 || scale > 0x1p-64),
                    "its sizes and scales must be positive");
    stretches.push_back({k + 2, x.size(k + 2), sizes[k], scale});
  }
  return stretches;
}

Value TakenAlong(Value x, const Stretch& stretch,
                 absl::FunctionRef<double(double)> place_of) {
  Tensor places = Tensor::ForNumbers(Shape(DType::kS64, {stretch.to}));
  for (int64_t i = 0; i < stretch.to; ++i)
    places.Set(
        i, Element::Integer(stretch.Inside(place_of(static_cast<double>(i)))));
  return x.Taken(stretch.axis, x.Literal(std::move(places)));
}

// The kernel that walks the channels innermost. It ignores the scale of an axis
// that keeps or doubles its size.
double NearestByChannels(const Stretch& stretch, double i, bool is_centred) {
  if (!is_centred && stretch.to == stretch.from) return i;
  if (!is_centred && stretch.to == 2 * stretch.from) return i / 2;
  return RoundTo(DType::kF32,
                 (is_centred ? i + 0.5 : i) * stretch.Step(DType::kF32));
}

double NearestByRows(const Stretch& stretch, double i, bool is_centred,
                     DType type) {
  const double step = stretch.Step(type);
  return RoundTo(
      DType::kF32,
      is_centred ? std::max(RoundTo(type, step * (i + 0.5) - 0.5), 0.0) + 0.5
                 : step * i);
}

// PyTorch has two kernels. Small images get the first. So do those with more
// than three channels if these are stored last, which a graph does not say.
template <bool kIsCentred>
Lowered LowerNearest(const Call& call) {
  constexpr int64_t kSmallImage = 128;
  MISFOLD_ASSIGN_OR_RETURN(const std::vector<Stretch> stretches,
                           StretchesOf(call));
  const DType type = call.type() == DType::kF64 ? DType::kF64 : DType::kF32;
  Value by_channels = call[0];
  Value by_rows = call[0];
  for (const Stretch& stretch : stretches) {
    by_channels = TakenAlong(by_channels, stretch, [&](double i) {
      return NearestByChannels(stretch, i, kIsCentred);
    });
    by_rows = TakenAlong(by_rows, stretch, [&](double i) {
      return NearestByRows(stretch, i, kIsCentred, type);
    });
  }
  // The backward op has only the first.
  if (call.Has("grad_output") ||
      (stretches.size() == 2 &&
       stretches[0].to + stretches[1].to <= kSmallImage))
    return by_channels;
  return stretches.size() > 1 && call[0].size(1) > 3 ? by_rows.Or(by_channels)
                                                     : by_rows;
}

double LinearWeight(double distance) { return 1 - distance; }

// Keys's kernel, with a = -0.75.
double CubicWeight(double distance) {
  constexpr double kA = -0.75;
  const double d = distance;
  return d <= 1 ? ((kA + 2) * d - (kA + 3)) * d * d + 1
                : ((kA * d - 5 * kA) * d + 8 * kA) * d - 4 * kA;
}

// The sum of `taps` neighbours, each times its weight.
Value Interpolated(const Call& call, Value x, const Stretch& stretch,
                   int taps) {
  const bool is_linear = taps == 2;
  const bool aligns_corners = call.Flag("align_corners");
  const double step = stretch.Step(x.type(), aligns_corners);
  const auto centre_of = [&](double i) {
    if (is_linear && stretch.to == stretch.from) return i;
    const double centre =
        RoundTo(x.type(), aligns_corners ? step * i : step * (i + 0.5) - 0.5);
    return is_linear ? std::max(centre, 0.0) : centre;
  };
  const auto left_of = [&](double i) {
    return std::min(std::floor(centre_of(i)),
                    static_cast<double>(stretch.from - 1));
  };
  // A step with few digits gives every centre exactly.
  const bool is_exact =
      is_linear && RoundTo(DType::kBF16, step) == step && stretch.to < 1 << 14;
  Value sum = x.Absent();
  for (int tap = 1 - taps / 2; tap <= taps / 2; ++tap) {
    Tensor weights{Shape(x.type(), {stretch.to})};
    for (int64_t k = 0; k < stretch.to; ++k) {
      const auto i = static_cast<double>(k);
      const double distance =
          std::abs(std::min(centre_of(i) - left_of(i), 1.0) - tap);
      const double weight =
          is_linear ? LinearWeight(distance) : CubicWeight(distance);
      double error = is_exact ? 0
                              : (std::abs(centre_of(i)) + (is_linear ? 1 : 4)) *
                                    taps * FormatOf(x.type()).epsilon;
      // A kernel may keep its weights in 16 bits.
      if (call.type() != x.type())
        error += std::abs(weight) * FormatOf(call.type()).epsilon;
      weights[k] =
          error == 0 ? Element::Of(x.type(), weight)
                     : InexactReal(x.type(), weight,
                                   Interval{weight, weight}.Widened(error), 0);
    }
    const Value term =
        TakenAlong(x, stretch, [&](double i) { return left_of(i) + tap; }) *
        x.Literal(std::move(weights)).Along(stretch.axis, x.rank());
    sum = sum ? sum + term : term;
  }
  return sum;
}

template <int kTaps>
Lowered LowerInterpolation(const Call& call) {
  MISFOLD_ASSIGN_OR_RETURN(const std::vector<Stretch> stretches,
                           StretchesOf(call));
  Value x = call[0];
  for (const Stretch& stretch : stretches)
    x = Interpolated(call, x, stretch, kTaps);
  // Kernels differ in whether they read a neighbour whose weight is zero.
  return x.WithSpecialsMarked();
}

Lowered LowerFunctionalNearest(const Call& call) {
  MISFOLD_REQUIRE(call[0].rank() <= 5, "it takes at most three spatial axes");
  return call.Choice("mode") == "nearest" ? LowerNearest<false>(call)
                                          : LowerNearest<true>(call);
}

Lowered LowerFunctionalBlend(const Call& call) {
  const absl::string_view mode = call.Choice("mode");
  MISFOLD_REQUIRE(call[0].rank() == (mode == "linear" ? 3 : 4),
                  "its mode does not suit its rank");
  return mode == "bicubic" ? LowerInterpolation<4>(call)
                           : LowerInterpolation<2>(call);
}

// Halves are exact, and most tenths are not.
double SomeScale(CallRecipe& r) {
  const int64_t parts = r.random().Pick({2, 10});
  return static_cast<double>(r.random().Between(parts / 2, 5 * parts / 2)) /
         static_cast<double>(parts);
}

NodeId GenerateInterpolate(CallRecipe& r) {
  if (r.rank() < 3) return kNoNode;
  Ints sizes(r.rank() - 2);
  for (int64_t& size : sizes) size = r.Extent();
  const bool has_scale = r.Percent(50);
  Keywords given = {
      {"size", has_scale ? Argument() : Argument::IntList(sizes)},
      {"scale_factor", has_scale ? Argument::Float(SomeScale(r)) : Argument()},
      {"recompute_scale_factor", Argument::Bool(has_scale && r.Percent(30))}};
  if (r.schema().Find("align_corners") != nullptr)
    given["mode"] = Argument::Text(
        r.rank() == 3 ? "linear" : r.random().Pick({"bilinear", "bicubic"}));
  return r.Make(std::move(given));
}

// A scale need not be the ratio of the sizes, since those are rounded down.
NodeId GenerateResize(CallRecipe& r) {
  if (r.rank() < 3 || r.rank() > 5) return kNoNode;
  constexpr std::array kScales = {"scales_d", "scales_h", "scales_w"};
  const bool has_scales = r.Percent(40);
  Keywords given;
  Ints sizes;
  for (int axis = 2; axis < r.rank(); ++axis) {
    const double scale = SomeScale(r);
    sizes.push_back(
        has_scales
            ? static_cast<int64_t>(static_cast<double>(r.dims()[axis]) * scale)
            : r.Extent());
    given[r.rank() == 3 ? "scales" : kScales[axis + 3 - r.rank()]] =
        has_scales ? Argument::Float(scale) : Argument();
  }
  given["output_size"] = Argument::IntList(sizes);
  return r.Make(std::move(given));
}

Definition Resizing(absl::string_view signature, Lowered (*lower)(const Call&),
                    int weight = 0, TypeSet types = kFloatTypes) {
  return {signature,  lower,  Promotion::kSame, types,
          kAnyLayout, weight, GenerateResize,   kAtenOnly};
}

}  // namespace

Definitions ResamplingOps() {
  constexpr TypeSet kPixels = kFloatTypes | Only(DType::kU8);
  return {
      {"interpolate(Tensor input, int[]? size=None, Scalar? scale_factor=None, "
       "nearest|nearest-exact mode=nearest, *, bool "
       "recompute_scale_factor=False)",
       LowerFunctionalNearest, Promotion::kSame, kFloatTypes, kAnyLayout, 1,
       GenerateInterpolate, kFunctional},
      {"interpolate/blend(Tensor input, int[]? size=None, Scalar? "
       "scale_factor=None, *, linear|bilinear|bicubic mode, bool "
       "align_corners=False, bool recompute_scale_factor=False)",
       Without16Bits<LowerFunctionalBlend>, Promotion::kSame, kFloatTypes,
       kAnyLayout, 2, GenerateInterpolate, kFunctional},
      Resizing("upsample_nearest1d(Tensor self, int[] output_size, Scalar? "
               "scales=None)",
               LowerNearest<false>, 0, kPixels),
      Resizing("upsample_nearest2d(Tensor self, int[] output_size, Scalar? "
               "scales_h=None, Scalar? scales_w=None)",
               LowerNearest<false>, 1, kPixels),
      Resizing("upsample_nearest3d(Tensor self, int[] output_size, Scalar? "
               "scales_d=None, Scalar? scales_h=None, Scalar? scales_w=None)",
               LowerNearest<false>, 0, kPixels),
      Resizing("_upsample_nearest_exact1d(Tensor self, int[] output_size, "
               "Scalar? scales=None)",
               LowerNearest<true>, 0, kPixels),
      Resizing("_upsample_nearest_exact2d(Tensor self, int[] output_size, "
               "Scalar? scales_h=None, Scalar? scales_w=None)",
               LowerNearest<true>, 0, kPixels),
      Resizing(
          "_upsample_nearest_exact3d(Tensor self, int[] output_size, Scalar? "
          "scales_d=None, Scalar? scales_h=None, Scalar? scales_w=None)",
          LowerNearest<true>, 0, kPixels),
      Resizing("upsample_linear1d(Tensor self, int[] output_size, bool "
               "align_corners, Scalar? scales=None)",
               LowerInterpolation<2>),
      Resizing("upsample_bilinear2d(Tensor self, int[] output_size, bool "
               "align_corners, Scalar? scales_h=None, Scalar? scales_w=None)",
               LowerInterpolation<2>),
      Resizing("upsample_trilinear3d(Tensor self, int[] output_size, bool "
               "align_corners, Scalar? scales_d=None, Scalar? scales_h=None, "
               "Scalar? scales_w=None)",
               LowerInterpolation<2>),
      Resizing("upsample_bicubic2d(Tensor self, int[] output_size, bool "
               "align_corners, Scalar? scales_h=None, Scalar? scales_w=None)",
               LowerInterpolation<4>),
      Backward("upsample_nearest1d_backward(Tensor grad_output, int[] "
               "output_size, size[] input_size, Scalar? scales=None)",
               LowerAdjoint<LowerNearest<false>>),
      Backward(
          "upsample_nearest2d_backward(Tensor grad_output, int[] output_size, "
          "size[] input_size, Scalar? scales_h=None, Scalar? scales_w=None)",
          LowerAdjoint<LowerNearest<false>>),
      Backward("_upsample_nearest_exact1d_backward(Tensor grad_output, int[] "
               "output_size, size[] input_size, Scalar? scales=None)",
               LowerAdjoint<LowerNearest<true>>),
      Backward("_upsample_nearest_exact2d_backward(Tensor grad_output, int[] "
               "output_size, size[] input_size, Scalar? scales_h=None, Scalar? "
               "scales_w=None)",
               LowerAdjoint<LowerNearest<true>>),
      Backward(
          "upsample_linear1d_backward(Tensor grad_output, int[] output_size, "
          "size[] input_size, bool align_corners, Scalar? scales=None)",
          LowerAdjoint<LowerInterpolation<2>>),
      Backward("upsample_bilinear2d_backward(Tensor grad_output, int[] "
               "output_size, size[] input_size, bool align_corners, Scalar? "
               "scales_h=None, Scalar? scales_w=None)",
               LowerAdjoint<LowerInterpolation<2>>),
      Backward("upsample_bicubic2d_backward(Tensor grad_output, int[] "
               "output_size, size[] input_size, bool align_corners, Scalar? "
               "scales_h=None, Scalar? scales_w=None)",
               LowerAdjoint<LowerInterpolation<4>>),
  };
}

}  // namespace misfold::aten
