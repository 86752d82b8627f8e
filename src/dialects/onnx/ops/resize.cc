// Resize, one axis at a time: a gather for nearest, and a weighted sum of
// gathered neighbours otherwise.

#include "dialects/onnx/ops/resize.h"

#include "dialects/onnx/ops/families.h"
#include "dialects/onnx/ops/habits.h"
#include "ops/common.h"
#include "ops/window.h"
#include "value/enclosure.h"

namespace misfold::onnx_ops {
namespace {

struct ResizedAxis {
  int64_t axis;
  int64_t from;
  int64_t to;
  double scale;
  double roi_start = 0;
  double roi_end = 1;
  // Whether the corners are aligned to exact_length(), as in ONNX's reference
  // up to release 1.21, and not to `to`.
  bool aligns_to_exact_length = false;

  bool crops() const { return roi_start != 0 || roi_end != 1; }
  bool changes() const { return scale != 1 || crops(); }
  double last() const { return static_cast<double>(from - 1); }
  // With a scale, this need not be the whole number `to`.
  double exact_length() const { return scale * static_cast<double>(from); }
};

absl::string_view Transformation(const Site& site) {
  const absl::string_view mode = site.Choice("coordinate_transformation_mode");
  // Upsample, and Resize before opset 11, have no such attribute.
  return mode.empty() ? "asymmetric" : mode;
}

bool AlignsCorners(const Site& site) {
  return Transformation(site) == "align_corners" ||
         Transformation(site) == "tf_crop_and_resize";
}

double SourcePosition(const Site& site, const ResizedAxis& resized, int64_t i) {
  const absl::string_view mode = Transformation(site);
  const auto index = static_cast<double>(i);
  const auto to = static_cast<double>(resized.to);
  if (AlignsCorners(site)) {
    const double length =
        resized.aligns_to_exact_length ? resized.exact_length() : to;
    const double lone = mode == "align_corners" ? 0 : 0.5;
    const double share = resized.to == 1 ? lone : index / (length - 1);
    return std::lerp(resized.roi_start, resized.roi_end, share) *
           resized.last();
  }
  if (mode == "asymmetric") return index / resized.scale;
  if (mode == "pytorch_half_pixel" && resized.to == 1) return 0;
  const double shift =
      mode == "half_pixel_symmetric"
          ? (resized.last() + 1) / 2 * (1 - to / resized.exact_length())
          : 0;
  return shift + (index + 0.5) / resized.scale - 0.5;
}

// Kernels work positions out in single precision.
double PositionError(const ResizedAxis& resized) {
  return FormatOf(DType::kF32).epsilon * 8 * (resized.last() + 4);
}

Value Nearest(const Site& site, Value x, const ResizedAxis& resized) {
  absl::string_view mode = site.Choice("nearest_mode");
  // Before opset 11 ONNX does not say, and this is what ONNX Runtime does.
  if (mode.empty()) mode = resized.scale < 1 ? "ceil" : "floor";
  const auto taken = [&](double error) {
    const auto index = [&](int64_t i) {
      // Keeps our own rounding from deciding a tie.
      constexpr double kGrid = 0x1p28;
      const double at =
          std::round(SourcePosition(site, resized, i) * kGrid) / kGrid + error;
      const double rounded = mode == "floor"  ? std::floor(at)
                             : mode == "ceil" ? std::ceil(at)
                             : mode == "round_prefer_ceil"
                                 ? std::floor(at + 0.5)
                                 : std::ceil(at - 0.5);
      return Element::Of(DType::kS64, std::clamp(rounded, 0.0, resized.last()));
    };
    return x.Taken(resized.axis, x.Literal(Tabulate(
                                     Shape(DType::kS64, {resized.to}), index)));
  };
  const bool is_exact = std::exp2(std::ilogb(resized.scale)) == resized.scale &&
                        !AlignsCorners(site) &&
                        Transformation(site) != "half_pixel_symmetric";
  const double error = PositionError(resized);
  return is_exact ? taken(0) : taken(0).Or(taken(-error)).Or(taken(error));
}

// How far the filter reaches to each side.
int FilterRadius(const Site& site) {
  return site.Choice("mode") == "linear" ? 1 : 2;
}

double FilterWeight(const Site& site, double distance) {
  if (site.Choice("mode") == "linear") return std::max(1 - distance, 0.0);
  const double a = site.Real("cubic_coeff_a");
  if (distance <= 1)
    return ((a + 2) * distance - (a + 3)) * distance * distance + 1;
  return distance < 2 ? a * (((distance - 5) * distance + 8) * distance - 4)
                      : 0;
}

struct Neighbour {
  int64_t source;
  double weight;
};

// Those that the filter reaches from `position`, stretched by `stretch`.
std::vector<Neighbour> Neighbours(const Site& site, const ResizedAxis& resized,
                                  double position, double stretch) {
  const double reach = FilterRadius(site) * stretch + PositionError(resized);
  std::vector<Neighbour> neighbours;
  double total = 0;
  for (auto k = static_cast<int64_t>(std::ceil(position - reach));
       static_cast<double>(k) <= position + reach; ++k) {
    const int64_t source = std::clamp<int64_t>(k, 0, resized.from - 1);
    if (source != k && site.Int("exclude_outside") != 0) continue;
    const double distance = std::abs(static_cast<double>(k) - position);
    neighbours.push_back({source, FilterWeight(site, distance / stretch)});
    total += neighbours.back().weight;
  }
  for (Neighbour& neighbour : neighbours) neighbour.weight /= total;
  return neighbours;
}

Lowered Interpolated(const Site& site, Value x, const ResizedAxis& resized) {
  const double stretch =
      site.Int("antialias") != 0 ? std::max(1 / resized.scale, 1.0) : 1;
  const double error = PositionError(resized);
  const auto most =
      static_cast<int64_t>(2 * (FilterRadius(site) * stretch + error)) + 1;
  const Shape table(x.type(), {resized.to, most});
  MISFOLD_RETURN_IF_ERROR(CheckShape(table));
  Tensor sources(table.WithType(DType::kS64));
  Tensor counts(table.WithType(DType::kPred));
  Tensor weights(table);
  const double slack = std::max(error, FormatOf(x.type()).epsilon);
  // Beyond the ends a line is flat, and kernels move the position onto the end.
  const double margin = FilterRadius(site) * stretch > 1 ? 1 : 0;
  for (int64_t i = 0; i < resized.to; ++i) {
    const double position = std::clamp(SourcePosition(site, resized, i),
                                       -margin, resized.last() + margin);
    const std::vector<Neighbour> neighbours =
        Neighbours(site, resized, position, stretch);
    for (int64_t k = 0, at = i * most; k < most; ++k, ++at) {
      const bool exists = k < std::ssize(neighbours);
      const double weight = exists ? neighbours[k].weight : 0;
      sources[at] = Element::Integer(neighbours[exists ? k : 0].source);
      counts[at] = Element::Integer(weight != 0 ? 1 : 0);
      weights[at] = exists ? InexactReal(x.type(), weight,
                                         {weight - slack, weight + slack}, 0)
                           : Element::Real(0);
    }
  }
  const auto spread = [&](Tensor entries) {
    return x.Literal(std::move(entries))
        .Reshaped(Concat(table.dims, Ints(x.rank() - resized.axis - 1, 1)));
  };
  const Value terms = x.Taken(resized.axis, x.Literal(std::move(sources))) *
                      spread(std::move(weights));
  // A NaN or infinity whose weight is zero leaves only its mark.
  Ints dims = x.dims();
  dims[resized.axis] = resized.to;
  return spread(std::move(counts))
      .Choose(
          terms,
          terms.Core("is-finite").Choose(terms, x.Scalar(0).SpecialWith(terms)))
      .Reduced("add", {resized.axis + 1})
      .Reshaped(dims);
}

Lowered Resampled(const Site& site, Value x, const ResizedAxis& resized) {
  const Shape row(DType::kPred, {resized.to});
  MISFOLD_RETURN_IF_ERROR(CheckShape(row));
  MISFOLD_ASSIGN_OR_RETURN(const Value y, site.Choice("mode") == "nearest"
                                              ? Nearest(site, x, resized)
                                              : Interpolated(site, x, resized));
  if (!resized.crops()) return y;
  const Value inside = x.Literal(Tabulate(row, [&](int64_t i) {
    const double position = SourcePosition(site, resized, i);
    const double margin = std::min(position, resized.last() - position);
    const int holds = margin >= 0 ? 1 : 0;
    return position != 0 && std::abs(margin) < PositionError(resized)
               ? InexactInteger(DType::kPred, holds, {0, 1}, 0)
               : Element::Integer(holds);
  }));
  return inside.Along(resized.axis, x.rank())
      .Choose(y, x.Scalar(site.Real("extrapolation_value")));
}

// A scale that gives no whole length has a second reading in two cases.
Lowered ResizeAxis(const Site& site, Value x, ResizedAxis resized) {
  MISFOLD_ASSIGN_OR_RETURN(const Value y, Resampled(site, x, resized));
  if (std::abs(resized.exact_length() - static_cast<double>(resized.to)) < 1e-9)
    return y;
  // ONNX also defines the scale as the ratio of the two lengths.
  if (!AlignsCorners(site)) return resized.to == resized.from ? y.Or(x) : y;
  resized.aligns_to_exact_length = true;
  MISFOLD_ASSIGN_OR_RETURN(const Value other, Resampled(site, x, resized));
  return y.Or(other);
}

// Kernels interpolate along an unchanged axis too, and there a neighbour that
// is NaN or infinite spoils the result, although its weight is zero.
Value SpecialWithNeighbours(const Site& site, Value x, int64_t axis) {
  const int radius = FilterRadius(site);
  Attributes window = NeutralWindow(x.rank());
  window[kWindowSize][axis] = 2 * radius + 1;
  window[kWindowLow][axis] = window[kWindowHigh][axis] = radius;
  return x.SpecialWith(Magnitude(x).Windowed("maximum", std::move(window)));
}

bool GivesTwoLengths(int64_t from, float scale) {
  const double exact = static_cast<double>(from) * scale;
  return exact > 0 && exact < 0x1p24 &&
         std::floor(exact) != std::floor(RoundTo(DType::kF32, exact));
}

absl::StatusOr<std::vector<ResizedAxis>> PlanResize(const Site& site) {
  MISFOLD_ASSIGN_OR_RETURN(const Ints axes, site.Axes("axes", site[0].rank()));
  const Ints& sizes = site.List("sizes");
  const Ints& scales = site.List("scales");
  MISFOLD_REQUIRE(sizes.empty() != scales.empty(),
                  "it needs either scales or sizes");
  MISFOLD_RETURN_IF_ERROR(RequireEntries(
      "scales or sizes", sizes.empty() ? scales : sizes, std::ssize(axes)));
  std::vector<ResizedAxis> plan;
  for (size_t k = 0; k < axes.size(); ++k) {
    ResizedAxis& resized =
        plan.emplace_back(ResizedAxis{axes[k], site[0].size(axes[k])});
    const auto size = static_cast<double>(sizes.empty() ? 0 : sizes[k]);
    resized.scale = sizes.empty() ? RoundTo(DType::kF32, DecodeReal(scales[k]))
                    : sizes[k] == resized.from
                        ? 1
                        : size / static_cast<double>(resized.from);
    MISFOLD_REQUIRE(resized.scale > 0 && resized.exact_length() < kMaxAttribute,
                    "a size or scale is out of range");
    if (sizes.empty() &&
        GivesTwoLengths(resized.from, static_cast<float>(resized.scale)))
      return Unsupported("ONNX leaves open which length this scale gives");
    if (Transformation(site) != "tf_crop_and_resize") continue;
    MISFOLD_RETURN_IF_ERROR(
        RequireEntries("roi", site.List("roi"), 2 * std::ssize(axes)));
    resized.roi_start = DecodeReal(site.List("roi")[k]);
    resized.roi_end = DecodeReal(site.List("roi")[axes.size() + k]);
    MISFOLD_REQUIRE(std::isfinite(resized.roi_end - resized.roi_start),
                    "roi is not finite");
  }
  const absl::string_view policy =
      sizes.empty() ? "stretch" : site.Choice("keep_aspect_ratio_policy");
  const auto [least, most] = absl::c_minmax_element(
      plan, [](const ResizedAxis& a, const ResizedAxis& b) {
        return a.scale < b.scale;
      });
  const double common = policy == "not_larger" ? least->scale : most->scale;
  for (ResizedAxis& resized : plan) {
    if (policy != "stretch") resized.scale = common;
    resized.to = static_cast<int64_t>(
        std::min(resized.exact_length() + (sizes.empty() ? 0 : 0.5), 0x1p40));
  }
  return plan;
}

Lowered LowerResize(const Site& site) {
  MISFOLD_REQUIRE(site[0].rank() > 0, "its input needs a dimension");
  const bool is_nearest = site.Choice("mode") == "nearest";
  if (!is_nearest && !IsFloat(site[0].type()))
    return Unsupported("ONNX does not say how interpolated integers round");
  MISFOLD_REQUIRE(
      !is_nearest || site.Int("antialias") + site.Int("exclude_outside") == 0,
      "nearest has no filter");
  MISFOLD_ASSIGN_OR_RETURN(const std::vector<ResizedAxis> plan,
                           PlanResize(site));
  Value x = site[0];
  Ints dims = x.dims();
  Ints changed;
  for (const ResizedAxis& resized : plan) {
    dims[resized.axis] = resized.to;
    if (resized.changes()) changed.push_back(resized.axis);
  }
  if (Has(dims, 0)) return x.Scalar(0).BroadcastTo(dims);
  for (int64_t axis : OtherAxes(x.rank(), changed)) {
    if (x && !is_nearest && dims[axis] > 1)
      x = SpecialWithNeighbours(site, x, axis);
  }
  for (const ResizedAxis& resized : plan) {
    if (!x || !resized.changes()) continue;
    MISFOLD_ASSIGN_OR_RETURN(x, ResizeAxis(site, x, resized));
  }
  return x;
}

NodeId GenerateResize(Recipe& r) {
  Ints sizes = r.dims();
  Ints scales(r.rank(), EncodeReal(1));
  for (int d = std::max(r.rank() - 2, 0); d < r.rank(); ++d) {
    sizes[d] = r.draft().Extent();
    scales[d] = EncodeReal(r.random().Pick({1.0, 2.0, 2.0, 0.5, 1.5, 3.0}));
  }
  const bool by_sizes = r.Percent(45);
  return r.Set(by_sizes ? "sizes" : "scales", by_sizes ? sizes : scales)
      .Set("mode", {r.random().Pick({0, 0, 1})})
      .Vary("coordinate_transformation_mode", 60)
      .Vary("nearest_mode", 50)
      .Add();
}

AttributeSchema Scales() {
  return ListOf("scales", FieldKind::kReal, Entries::kListedAxes, 1);
}

Schema OlderResize(absl::string_view name, int since,
                   decltype(Schema::last_opset) last_opset) {
  return {.name = name,
          .domain = kArrayTypes,
          .attributes = {Choice("mode", {"nearest", "linear"}),
                         AsInput(1, Scales(), 9)},
          .since = since,
          .lower = LowerResize,
          .widened = kHalfTypes,
          .last_opset = last_opset};
}

}  // namespace

bool SettleResizedLengths(const Shape& input, bool multiplies_in_f32,
                          Node& node) {
  if (node.op->schema->lower != LowerResize) return false;
  Ints& scales = FieldOf(node, "scales");
  const int axes = FieldNamed(*node.op, "axes");
  bool was_open = false;
  for (int64_t k = 0; k < std::ssize(scales); ++k) {
    const int64_t axis = axes >= 0 && k < std::ssize(node.attributes[axes])
                             ? node.attributes[axes][k]
                             : k;
    if (axis < 0 || axis >= input.rank()) continue;
    auto scale = static_cast<float>(DecodeReal(scales[k]));
    while (GivesTwoLengths(input.dims[axis], scale)) {
      scale = std::nextafter(scale, multiplies_in_f32 ? HUGE_VALF : 0);
      scales[k] = EncodeReal(scale);
      was_open = true;
    }
  }
  return was_open;
}

std::vector<Schema> ResizeOps() {
  return {
      {.name = "Resize",
       .domain = kArrayTypes,
       .attributes =
           {Choice("coordinate_transformation_mode",
                   {"half_pixel", "asymmetric", "align_corners",
                    "pytorch_half_pixel", "half_pixel_symmetric",
                    "tf_crop_and_resize"}),
            Choice("mode", {"nearest", "linear", "cubic"}),
            Choice("nearest_mode", {"round_prefer_floor", "round_prefer_ceil",
                                    "floor", "ceil"}),
            Real("cubic_coeff_a", -0.75), Real("extrapolation_value", 0),
            Flag("exclude_outside"), Flag("antialias", 18),
            Since(18, Choice("keep_aspect_ratio_policy",
                             {"stretch", "not_larger", "not_smaller"})),
            Since(18, AxisList()), AsInput(1, ListOf("roi", FieldKind::kReal)),
            AsInput(2, Scales()),
            AsInput(3,
                    ListOf("sizes", FieldKind::kSize, Entries::kListedAxes))},
       .since = 11,
       .lower = LowerResize,
       .generate = GenerateResize,
       .weight = 8,
       .least_opset =
           [](const Node& node, OperandShapes /*in*/) {
             return node.op->fields[0].choices[node.attribute(0)] ==
                            "half_pixel_symmetric"
                        ? 19
                        : 0;
           },
       .widened = kHalfTypes,
       .older = "Resize-10"},
      OlderResize("Resize-10", 10, UpToOpset<10>),
      OlderResize("Upsample", 7, UpToOpset<9>)};
}

}  // namespace misfold::onnx_ops
