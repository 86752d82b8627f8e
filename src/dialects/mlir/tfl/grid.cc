#include "dialects/mlir/tfl/grid.h"

#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "value/enclosure.h"
#include "value/index.h"

namespace misfold::tfl {
namespace {

constexpr absl::string_view kUniform = "!quant.uniform<";
constexpr auto kStepTypes =
    std::to_array<std::pair<absl::string_view, DType>>({{"i8", DType::kS8},
                                                        {"u8", DType::kU8},
                                                        {"i16", DType::kS16},
                                                        {"i32", DType::kS32},
                                                        {"i64", DType::kS64}});

double LowestStep(const Grid& grid) {
  return static_cast<double>(MinInteger(grid.type)) + (grid.is_narrow ? 1 : 0);
}

// Calls `convert` with each element's number, scale and zero point.
template <typename Convert>
Tensor Converted(const Tensor& source, const Grid& grid, DType type,
                 Convert convert) {
  Tensor result = Tensor::ForNumbers(source.shape().WithType(type));
  const int64_t count = std::ssize(grid.scales);
  const int64_t stride = count > 1 ? Strides(source.dims())[grid.axis] : 1;
  for (int64_t i = 0; i < source.size(); ++i) {
    const int64_t k = i / stride % count;
    result.Set(
        i, Element::Of(
               type, convert(source.At(i).number(source.type()), grid.scales[k],
                             static_cast<double>(grid.zero_points[k]))));
  }
  return result;
}

template <typename Numbers>
kit::Value AlongAxis(const Numbers& numbers, const Grid& grid, kit::Value x) {
  const std::vector<double> reals(numbers.begin(), numbers.end());
  const kit::Value list =
      x.Literal(Tensor::Of(Shape(DType::kF32, {std::ssize(reals)}), reals));
  return reals.size() == 1 ? list.Reshaped({})
                           : list.Along(grid.axis, x.rank());
}

}  // namespace

bool IsQuantizedType(absl::string_view name) {
  return absl::StartsWith(name, "!quant.");
}

absl::StatusOr<Grid> GridOfType(absl::string_view name) {
  const auto refusal = [name] {
    return Unsupported("the type ", name.substr(0, 60), " is not supported");
  };
  if (!absl::ConsumePrefix(&name, kUniform)) return refusal();
  // i8<-127:127>:f32:0, {0.5:1, 0.25}>
  const std::vector<absl::string_view> parts =
      absl::StrSplit(name, absl::ByAnyChar(",{} "), absl::SkipEmpty());
  if (parts.size() < 2) return refusal();
  const std::vector<absl::string_view> head =
      absl::StrSplit(parts[0], absl::ByAnyChar("<>:"), absl::SkipEmpty());
  const size_t expressed = absl::c_find(head, "f32") - head.begin();
  if (expressed == head.size() || (expressed != 1 && expressed != 3))
    return refusal();
  const auto* known = absl::c_find_if(
      kStepTypes, [&](const auto& entry) { return entry.first == head[0]; });
  if (known == kStepTypes.end()) return refusal();
  Grid grid = {.type = known->second, .is_narrow = expressed == 3};
  if ((grid.is_narrow &&
       (head[1] !=
            absl::StrCat(static_cast<int64_t>(MinInteger(grid.type) + 1)) ||
        head[2] !=
            absl::StrCat(static_cast<int64_t>(MaxInteger(grid.type))))) ||
      (expressed + 1 < head.size() &&
       !absl::SimpleAtoi(head.back(), &grid.axis)))
    return refusal();
  for (absl::string_view part : absl::MakeSpan(parts).subspan(1)) {
    if (part == ">") continue;
    const std::pair<absl::string_view, absl::string_view> numbers =
        absl::StrSplit(absl::StripSuffix(part, ">"), ':');
    double scale = 0;
    int64_t point = 0;
    if (!absl::SimpleAtod(numbers.first, &scale) ||
        (!numbers.second.empty() && !absl::SimpleAtoi(numbers.second, &point)))
      return refusal();
    // A FlatBuffer holds it in f32.
    grid.scales.push_back(RoundTo(DType::kF32, scale));
    grid.zero_points.push_back(point);
  }
  if (grid.scales.size() == 1) grid.axis = 0;
  return grid;
}

std::string TypeOfGrid(const Grid& grid) {
  std::string text(kUniform);
  for (const auto& [name, type] : kStepTypes) {
    if (type == grid.type) absl::StrAppend(&text, name);
  }
  if (grid.is_narrow)
    absl::StrAppend(&text, "<", static_cast<int64_t>(MinInteger(grid.type) + 1),
                    ":", static_cast<int64_t>(MaxInteger(grid.type)), ">");
  const bool has_axis = grid.scales.size() > 1;
  absl::StrAppend(&text, ":f32",
                  has_axis ? absl::StrCat(":", grid.axis, ", {") : ", ");
  for (size_t k = 0; k < grid.scales.size(); ++k) {
    // MLIR takes only a literal with a point for a float.
    std::string scale = absl::StrFormat("%.17g", grid.scales[k]);
    if (!absl::StrContains(scale, '.'))
      scale.insert(std::min(scale.find('e'), scale.size()), ".0");
    absl::StrAppend(&text, k > 0 ? "," : "", scale);
    if (grid.zero_points[k] != 0)
      absl::StrAppend(&text, ":", grid.zero_points[k]);
  }
  return text + (has_axis ? "}>" : ">");
}

absl::Status CheckGrid(const Grid& grid, const Ints& dims) {
  MISFOLD_REQUIRE(
      grid.zero_points.size() == grid.scales.size() &&
          (grid.scales.size() == 1 ||
           (grid.axis >= 0 && grid.axis < std::ssize(dims) &&
            dims[grid.axis] == std::ssize(grid.scales) && dims[grid.axis] > 0)),
      "it needs one scale and zero point, or one for each index of an axis");
  for (const double scale : grid.scales)
    MISFOLD_REQUIRE(scale > 0 && std::isfinite(scale),
                    "a scale must be positive");
  for (const int64_t point : grid.zero_points)
    MISFOLD_REQUIRE(WrapTo(grid.type, point) == point, "the zero point ", point,
                    " is no value of ", TypeName(grid.type));
  return absl::OkStatus();
}

Tensor RealsOf(const Tensor& steps, const Grid& grid) {
  Tensor reals = Converted(steps, grid, DType::kF32,
                           [](double step, double scale, double point) {
                             return (step - point) * scale;
                           });
  // As in OnGrid. A large array is a model's, and has no enclosures.
  constexpr int64_t kLargeArray = 1024;
  if (reals.size() >= kLargeArray) return reals;
  const Tensor others = Converted(steps, grid, DType::kF32,
                                  [](double step, double scale, double point) {
                                    return RoundTo(DType::kF32, step * scale) -
                                           RoundTo(DType::kF32, point * scale);
                                  });
  for (int64_t i = 0; i < reals.size(); ++i) {
    const double real = reals.At(i).real();
    const double other = others.At(i).real();
    if (real != other)
      reals[i] = InexactReal(DType::kF32, real,
                             {std::min(real, other), std::max(real, other)}, 0);
  }
  return reals;
}

Tensor StepsOf(const Tensor& reals, const Grid& grid) {
  return Converted(reals, grid, grid.type,
                   [&](double real, double scale, double point) {
                     const double step = std::round(real / scale) + point;
                     return std::max(LowestStep(grid), step);
                   });
}

kit::Value CentredSteps(kit::Value real, const Grid& grid, double error) {
  MISFOLD_ENSURE(real, real.type() == DType::kF32, "only f32 is quantized");
  if (const absl::Status valid = CheckGrid(grid, real.dims()); !valid.ok())
    return real.Failed(valid);
  const kit::Value exact =
      real.WithSpecialsMarked() / AlongAxis(grid.scales, grid, real);
  const kit::Value point = AlongAxis(grid.zero_points, grid, real);
  const kit::Value steps =
      (exact + exact.Around(0, error)).Core("round-nearest-afz") + point;
  return Min(Max(steps, steps.Scalar(LowestStep(grid))),
             steps.Scalar(static_cast<double>(MaxInteger(grid.type)))) -
         point;
}

kit::Value OnGrid(kit::Value real, const Grid& grid, double error) {
  const kit::Value steps = CentredSteps(real, grid, error);
  if (!steps) return steps;
  const kit::Value scale = AlongAxis(grid.scales, grid, real);
  const kit::Value point = AlongAxis(grid.zero_points, grid, real);
  // A vector kernel scales the steps before it subtracts the zero point.
  return (steps * scale).Or((steps + point) * scale - point * scale);
}

}  // namespace misfold::tfl
