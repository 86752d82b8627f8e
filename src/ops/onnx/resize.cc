// Resize, one axis at a time: a gather for nearest, and a product with a matrix
// of weights otherwise.

#include "ops/common.h"
#include "ops/onnx/families.h"
#include "ops/onnx/recipe.h"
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

  // With a scale, this need not be the whole number `to`.
  double exact_length() const { return scale * static_cast<double>(from); }
};

double SourcePosition(absl::string_view mode, const ResizedAxis& resized,
                      double index) {
  const auto from = static_cast<double>(resized.from);
  const double length = resized.exact_length();
  if (mode == "asymmetric") return index / resized.scale;
  if (mode == "align_corners")
    return resized.to == 1 ? 0 : index * (from - 1) / (length - 1);
  if (mode == "tf_crop_and_resize")
    return (resized.roi_start +
            (resized.roi_end - resized.roi_start) *
                (resized.to == 1 ? 0.5 : index / (length - 1))) *
           (from - 1);
  if (mode == "pytorch_half_pixel" && resized.to == 1) return 0;
  const double shift =
      mode == "half_pixel_symmetric"
          ? from / 2 * (1 - static_cast<double>(resized.to) / length)
          : 0;
  return shift + (index + 0.5) / resized.scale - 0.5;
}

Element NearestIndex(const Site& site, const ResizedAxis& resized,
                     double position) {
  const absl::string_view mode = site.Choice("nearest_mode");
  const auto index_at = [&](double x) {
    const double rounded = mode == "floor"               ? std::floor(x)
                           : mode == "ceil"              ? std::ceil(x)
                           : mode == "round_prefer_ceil" ? std::floor(x + 0.5)
                                                         : std::ceil(x - 0.5);
    return std::clamp(rounded, 0.0, static_cast<double>(resized.from - 1));
  };
  // Kernels work positions out in single precision, which is exact only for
  // scales that are powers of two.
  const bool is_exact =
      std::exp2(std::ilogb(resized.scale)) == resized.scale &&
      site.Choice("coordinate_transformation_mode") != "align_corners" &&
      site.Choice("coordinate_transformation_mode") != "half_pixel_symmetric";
  const double error =
      is_exact ? 0 : 1e-6 * static_cast<double>(resized.from + 1);
  return Element::Of(DType::kS64, index_at(position))
      .With(index_at(position - error) == index_at(position + error)
                ? 0
                : kUnspecified);
}

double FilterWeight(const Site& site, double distance) {
  if (site.Choice("mode") == "linear") return std::max(1 - distance, 0.0);
  const double a = site.Real("cubic_coeff_a");
  if (distance <= 1)
    return ((a + 2) * distance - (a + 3)) * distance * distance + 1;
  return distance < 2 ? a * (((distance - 5) * distance + 8) * distance - 4)
                      : 0;
}

// The weight of each source element for one position.
std::vector<double> WeightsAt(const Site& site, const ResizedAxis& resized,
                              double position) {
  const double stretch =
      site.Int("antialias") != 0 ? std::min(resized.scale, 1.0) : 1;
  const double reach = 2 / stretch;
  std::vector<double> weights(resized.from);
  double total = 0;
  for (auto k = static_cast<int64_t>(std::floor(position - reach));
       static_cast<double>(k) <= position + reach; ++k) {
    const int64_t source = std::clamp<int64_t>(k, 0, resized.from - 1);
    if (source != k && site.Int("exclude_outside") != 0) continue;
    const double weight = FilterWeight(
        site, std::abs(static_cast<double>(k) - position) * stretch);
    weights[source] += weight;
    total += weight;
  }
  for (double& weight : weights) weight /= total;
  return weights;
}

Lowered ResizeAxis(const Site& site, Value x, const ResizedAxis& resized) {
  const absl::string_view mode = site.Choice("coordinate_transformation_mode");
  const bool is_nearest = site.Choice("mode") == "nearest";
  const Shape table(is_nearest ? DType::kS64 : x.type(),
                    {resized.to, is_nearest ? 1 : resized.from});
  MISFOLD_RETURN_IF_ERROR(CheckShape(table));
  const auto last = static_cast<double>(resized.from - 1);
  const auto position = [&](int64_t i) {
    return SourcePosition(mode, resized, static_cast<double>(i));
  };
  const auto near = [&](int64_t i) {
    return std::clamp(position(i), -1.0, last + 1);
  };
  Value result = x;
  if (is_nearest) {
    result = x.Taken(
        resized.axis,
        x.Literal(Tabulate(Shape(DType::kS64, {resized.to}), [&](int64_t i) {
          return NearestIndex(site, resized, near(i));
        })));
  } else {
    const double error =
        std::max(FormatOf(DType::kF32).epsilon * 8 * (last + 4),
                 FormatOf(x.type()).epsilon);
    Tensor weights(table);
    for (int64_t i = 0, next = 0; i < resized.to; ++i) {
      for (double weight : WeightsAt(site, resized, near(i)))
        weights[next++] =
            InexactReal(x.type(), weight, {weight - error, weight + error}, 0);
    }
    Ints order = Sequence(x.rank() - 1);
    order.insert(order.begin() + resized.axis, x.rank() - 1);
    result = x.Core("dot", {x.Literal(std::move(weights))},
                    {.attributes = {{}, {}, {resized.axis}, {1}},
                     .shape = Shape(x.type())})
                 .Transposed(order);
  }
  if (mode == "tf_crop_and_resize") {
    const Value inside =
        x.Literal(Tabulate(Shape(DType::kPred, {resized.to}), [&](int64_t i) {
          return Element::Integer(position(i) >= 0 && position(i) <= last ? 1
                                                                          : 0);
        }));
    result = inside.Along(resized.axis, x.rank())
                 .Choose(result, x.Scalar(site.Real("extrapolation_value")));
  }
  // Where the scale gives no whole length, ONNX's text and its reference differ
  // on which length these modes use, and kernels on whether an axis of
  // unchanged size is resized.
  const bool uses_length = mode == "align_corners" ||
                           mode == "tf_crop_and_resize" ||
                           resized.to == resized.from ||
                           (mode == "pytorch_half_pixel" && resized.to == 1);
  return result.OnlyIf(!uses_length ||
                       std::abs(resized.exact_length() -
                                static_cast<double>(resized.to)) < 1e-9);
}

absl::StatusOr<std::vector<ResizedAxis>> PlanResize(const Site& site) {
  MISFOLD_ASSIGN_OR_RETURN(const Ints axes, site.Axes("axes", site[0].rank()));
  const Ints& sizes = site.List("sizes");
  const Ints& scales = site.List("scales");
  MISFOLD_REQUIRE(sizes.empty() != scales.empty(),
                  "it needs either scales or sizes");
  MISFOLD_RETURN_IF_ERROR(RequireEntries("scales or sizes",
                                         sizes.empty() ? scales : sizes,
                                         static_cast<int>(axes.size())));
  std::vector<ResizedAxis> plan;
  for (size_t k = 0; k < axes.size(); ++k) {
    ResizedAxis& resized =
        plan.emplace_back(ResizedAxis{axes[k], site[0].size(axes[k])});
    resized.scale = sizes.empty() ? RoundTo(DType::kF32, DecodeReal(scales[k]))
                                  : static_cast<double>(sizes[k]) /
                                        static_cast<double>(resized.from);
    MISFOLD_REQUIRE(resized.from > 0 && resized.scale > 0 &&
                        resized.exact_length() < kMaxAttribute,
                    "a size or scale is out of range");
    if (site.Choice("coordinate_transformation_mode") != "tf_crop_and_resize")
      continue;
    MISFOLD_RETURN_IF_ERROR(RequireEntries("roi", site.List("roi"),
                                           2 * static_cast<int>(axes.size())));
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
    MISFOLD_REQUIRE(resized.to > 0, "it leaves no element");
  }
  return plan;
}

Lowered LowerResize(const Site& site) {
  const bool is_nearest = site.Choice("mode") == "nearest";
  if (!is_nearest && !IsFloat(site[0].type()))
    return absl::UnimplementedError(
        "ONNX does not say how interpolated integers round");
  MISFOLD_REQUIRE(
      !is_nearest || site.Int("antialias") + site.Int("exclude_outside") == 0,
      "nearest has no filter");
  MISFOLD_ASSIGN_OR_RETURN(const std::vector<ResizedAxis> plan,
                           PlanResize(site));
  Value x = site[0];
  for (const ResizedAxis& resized : plan) {
    if (!x ||
        (resized.scale == 1 && resized.roi_start == 0 && resized.roi_end == 1))
      continue;
    MISFOLD_ASSIGN_OR_RETURN(x, ResizeAxis(site, x, resized));
  }
  return is_nearest ? x
                    : x.SpecialWith(site[0].Reduced("add", Sequence(x.rank())));
}

NodeId GenerateResize(const Op& op, Draft& draft, NodeId x) {
  const Shape shape = draft.shape(x);
  Ints sizes = shape.dims;
  Ints scales(shape.rank(), EncodeReal(1));
  for (int d = std::max(shape.rank() - 2, 0); d < shape.rank(); ++d) {
    sizes[d] = draft.Extent();
    scales[d] = EncodeReal(draft.random().Pick({1.0, 2.0, 2.0, 0.5, 1.5, 3.0}));
  }
  const bool by_sizes = draft.Percent(45);
  return Recipe(op, draft)
      .Set(by_sizes ? "sizes" : "scales", by_sizes ? sizes : scales)
      .Set("mode", {draft.random().Pick({0, 0, 1})})
      .Vary("coordinate_transformation_mode", 60)
      .Vary("nearest_mode", 50)
      .Add({x});
}

}  // namespace

std::vector<OnnxSchema> ResizeOps() {
  OnnxAttribute policy = Choice("keep_aspect_ratio_policy",
                                {"stretch", "not_larger", "not_smaller"});
  policy.since = 18;
  return {{.name = "Resize",
           .domain = kNumberTypes,
           .attributes = {Choice("coordinate_transformation_mode",
                                 {"half_pixel", "asymmetric", "align_corners",
                                  "pytorch_half_pixel", "half_pixel_symmetric",
                                  "tf_crop_and_resize"}),
                          Choice("mode", {"nearest", "linear", "cubic"}),
                          Choice("nearest_mode",
                                 {"round_prefer_floor", "round_prefer_ceil",
                                  "floor", "ceil"}),
                          Real("cubic_coeff_a", -0.75),
                          Real("extrapolation_value", 0),
                          Flag("exclude_outside"),
                          Flag("antialias", 18),
                          policy,
                          {.name = "axes",
                           .type = Type::kInts,
                           .kind = FieldKind::kAxes,
                           .since = 18},
                          {.name = "roi",
                           .type = Type::kFloats,
                           .kind = FieldKind::kReal,
                           .input = 1},
                          {.name = "scales",
                           .type = Type::kFloats,
                           .kind = FieldKind::kReal,
                           .neutral = 1,
                           .entries = Entries::kListedAxes,
                           .input = 2},
                          {.name = "sizes",
                           .type = Type::kInts,
                           .kind = FieldKind::kSize,
                           .entries = Entries::kListedAxes,
                           .input = 3}},
           .since = 11,
           .lower = LowerResize,
           .generate = GenerateResize,
           .weight = 8,
           .least_opset = [](const Node& node, OperandShapes /*in*/) {
             return node.op->fields[0].choices[node.attribute(0)] ==
                            "half_pixel_symmetric"
                        ? 19
                        : 0;
           }}};
}

}  // namespace misfold::onnx_ops
