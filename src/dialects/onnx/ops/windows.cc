// Conv, ConvTranspose and the pools.

#include "dialects/list.h"
#include "dialects/onnx/ops/families.h"
#include "dialects/onnx/ops/geometry.h"
#include "dialects/onnx/ops/recipe.h"
#include "ops/common.h"
#include "ops/window.h"

namespace misfold::onnx_ops {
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

Lowered LowerConvTranspose(const Site& site) {
  const Value x = site[0];
  const Ints kernel = SpatialDims(site[1].dims());
  MISFOLD_ASSIGN_OR_RETURN(Geometry geometry, StatedGeometry(site, x, kernel));
  MISFOLD_ASSIGN_OR_RETURN(
      const Ints extra, site.ListOr("output_padding", std::ssize(kernel), 0));
  MISFOLD_ASSIGN_OR_RETURN(const Ints wanted,
                           site.ListOr("output_shape", std::ssize(kernel), 0));
  Attributes& window = geometry.window;
  for (int d = 0; d < std::ssize(kernel); ++d) {
    const int64_t size = x.size(kBatchAndChannel + d);
    const int64_t stride = window[kWindowStride][d];
    MISFOLD_REQUIRE(
        extra[d] >= 0 &&
            extra[d] < std::max(stride, window[kWindowDilation][d]),
        "output_padding must be less than the stride or the dilation");
    const int64_t full = (size - 1) * stride + geometry.reach(d) + extra[d];
    if (PadsToSame(site) && wanted[d] == 0 && full < size * stride)
      return absl::UnimplementedError(
          "ONNX leaves the size of this ConvTranspose open");
    if (wanted[d] != 0 || PadsToSame(site))
      SharePadding(site, full - (wanted[d] != 0 ? wanted[d] : size * stride), d,
                   window);
    MISFOLD_REQUIRE(full > window[kWindowLow][d] + window[kWindowHigh][d],
                    "its pads leave no element");
    window[kWindowLow][d] = geometry.reach(d) - 1 - window[kWindowLow][d];
    window[kWindowHigh][d] =
        geometry.reach(d) - 1 - window[kWindowHigh][d] + extra[d];
    window[kWindowReversal][d] = 1;
  }
  std::swap(window[kWindowStride], window[kBaseDilation]);
  const int64_t groups = site.Int("group");
  const int64_t inputs = site[1].size(0);
  const int64_t outputs = site[1].size(1);
  MISFOLD_REQUIRE(groups >= 1 && inputs % groups == 0,
                  "group must divide the input channels");
  const Value swapped =
      site[1]
          .Reshaped({groups, inputs / groups, outputs, Product(kernel)})
          .Transposed({0, 2, 1, 3})
          .Reshaped(Concat({groups * outputs, inputs / groups}, kernel));
  return CoreConvolution(x, swapped, site[2], std::move(window), groups);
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

Lowered LowerPool(const Site& site, bool averages) {
  const Value x = site[0];
  MISFOLD_ASSIGN_OR_RETURN(const Geometry geometry,
                           ForwardGeometry(site, x, site.List("kernel_shape")));
  const Value cells =
      CellCounts(x, geometry, site.Int("count_include_pad") != 0);
  const Value pooled =
      averages ? Pooled(x, "add", geometry) / cells.As(x.type())
               : Pooled(x, "maximum", geometry).WithSpecialsMarked();
  return pooled.OnlyWhere(cells.Is(Direction::kGt, cells.Scalar(0)));
}

Lowered LowerGlobalPool(const Site& site, bool averages) {
  MISFOLD_REQUIRE(site[0].rank() > kBatchAndChannel &&
                      Product(SpatialDims(site[0].dims())) > 0,
                  "its input needs spatial dimensions that are not empty");
  const Ints axes = SpatialDims(Sequence(site[0].rank()));
  return averages ? site[0].Mean(axes)
                  : site[0].Reduced("maximum", axes).WithSpecialsMarked();
}

// Only from opset 22 on does ONNX say that a window may not start in the
// padding.
int LeastOpsetOfPool(const Node& node, OperandShapes in) {
  Builder builder(Ops());
  const NodeIds operands = {builder.Parameter(*in[0])};
  const Site site(node, operands, builder);
  return ForwardGeometry(site, site[0], site.List("kernel_shape"))
                 .value()
                 .drops_last_window
             ? 22
             : 0;
}

void RefitKernelShape(Node& node, OperandShapes in) {
  Ints& kernel = node.attributes[FieldNamed(*node.op, "kernel_shape")];
  if (!kernel.empty()) kernel = SpatialDims(in[1]->dims);
}

// Sets the window's attributes, and returns the kernel's sizes.
Ints GenerateWindow(Draft& draft, const Shape& input, Recipe& recipe,
                    bool is_pool) {
  const Ints dims = SpatialDims(input.dims);
  const auto count = static_cast<int>(dims.size());
  Ints kernel(count);
  Ints strides(count);
  Ints dilations(count);
  Ints pads(2 * count);
  for (int d = 0; d < count; ++d) {
    kernel[d] =
        std::min(draft.random().Pick<int64_t>({1, 2, 2, 3}), dims[d] + 1);
    strides[d] = draft.Step();
    dilations[d] = draft.Percent(15) ? 2 : 1;
    for (int side : {0, count})
      pads[side + d] =
          std::min(std::abs(draft.Amount()), is_pool ? kernel[d] - 1 : 2);
  }
  const auto set = [&](absl::string_view name, const Ints& values,
                       int64_t neutral, int percent_stated) {
    if (absl::c_count(values, neutral) != std::ssize(values) ||
        draft.Percent(percent_stated))
      recipe.Set(name, values);
  };
  if (is_pool || draft.Percent(60)) recipe.Set("kernel_shape", kernel);
  set("strides", strides, 1, 50);
  set("dilations", dilations, 1, is_pool ? 0 : 50);
  if (draft.Percent(15)) {
    recipe.Vary("auto_pad", 100);
  } else {
    set("pads", draft.Percent(35) ? Ints(2 * count, 0) : pads, 0, 50);
  }
  return kernel;
}

NodeId GenerateConvolving(const Op& op, Draft& draft, NodeId x,
                          bool is_transposed) {
  const Shape shape = draft.shape(x);
  if (shape.rank() <= kBatchAndChannel || shape.dims[1] == 0) return kNoNode;
  Recipe recipe(op, draft);
  const Ints kernel = GenerateWindow(draft, shape, recipe, /*is_pool=*/false);
  const int64_t channels = shape.dims[1];
  const int64_t groups =
      draft.Percent(25)
          ? (channels % 2 == 0 && draft.Percent(50) ? 2 : channels)
          : 1;
  const int64_t outputs = draft.random().Between(1, 3);
  if (draft.Percent(15)) recipe.Set("output_padding", Ints(kernel.size(), 1));
  const NodeId weights =
      Weight(draft, x,
             Concat(is_transposed ? Ints{channels, outputs}
                                  : Ints{groups * outputs, channels / groups},
                    kernel));
  return recipe.Set("group", {groups})
      .Add({x, weights,
            draft.Percent(55) ? Weight(draft, x, {groups * outputs})
                              : kLeftOut});
}

NodeId GeneratePool(const Op& op, Draft& draft, NodeId x) {
  if (draft.shape(x).rank() <= kBatchAndChannel) return kNoNode;
  Recipe recipe(op, draft);
  GenerateWindow(draft, draft.shape(x), recipe, /*is_pool=*/true);
  return recipe.Vary("ceil_mode", 25).Vary("count_include_pad", 45).Add({x});
}

AttributeSchema Spatial(absl::string_view name, int64_t neutral,
                        FieldKind kind = FieldKind::kAmount) {
  return {.name = name,
          .type = Type::kInts,
          .kind = kind,
          .neutral = neutral,
          .entries = Entries::kSpatialAxes,
          .is_pairs = name == "pads"};
}

std::vector<AttributeSchema> WindowAttributes(
    const std::vector<AttributeSchema>& more, int dilations_since = 0) {
  std::vector<AttributeSchema> attributes = {
      Spatial("kernel_shape", 0, FieldKind::kSize), Spatial("strides", 1),
      Spatial("pads", 0),
      Choice("auto_pad", {"NOTSET", "VALID", "SAME_UPPER", "SAME_LOWER"}),
      Spatial("dilations", 1)};
  attributes.back().since = dilations_since;
  attributes.insert(attributes.end(), more.begin(), more.end());
  return attributes;
}

}  // namespace

std::vector<AttributeSchema> ConvAttributes() {
  return WindowAttributes({{.name = "group", .neutral = 1}});
}

Lowered Convolved(const Site& site, Value x, Value kernel, Value bias) {
  MISFOLD_ASSIGN_OR_RETURN(
      const Geometry geometry,
      ForwardGeometry(site, x, SpatialDims(kernel.dims())));
  MISFOLD_ASSIGN_OR_RETURN(
      const Value result,
      CoreConvolution(x, kernel, bias, geometry.window, site.Int("group")));
  return geometry.Placed(result);
}

std::vector<Schema> WindowOps() {
  return {
      {.name = "Conv",
       .min_operands = 2,
       .max_operands = 3,
       .attributes = ConvAttributes(),
       .lower = [](const Site& s) { return Convolved(s, s[0], s[1], s[2]); },
       .generate =
           [](const Op& op, Draft& draft, NodeId x) {
             return GenerateConvolving(op, draft, x, /*is_transposed=*/false);
           },
       .weight = 130,
       .refit = RefitKernelShape},
      {.name = "ConvTranspose",
       .min_operands = 2,
       .max_operands = 3,
       .attributes =
           WindowAttributes({{.name = "group", .neutral = 1},
                             Spatial("output_padding", 0),
                             Spatial("output_shape", 0, FieldKind::kSize)}),
       .lower = LowerConvTranspose,
       .generate =
           [](const Op& op, Draft& draft, NodeId x) {
             return GenerateConvolving(op, draft, x, /*is_transposed=*/true);
           },
       .weight = 25,
       .refit = RefitKernelShape},
      {.name = "MaxPool",
       .domain = kFloatTypes | Only(DType::kS8) | Only(DType::kU8),
       .attributes = WindowAttributes({Flag("ceil_mode", 10)}, 10),
       .ignored = {"storage_order"},
       .lower = [](const Site& s) { return LowerPool(s, /*averages=*/false); },
       .generate = GeneratePool,
       .weight = 45,
       .least_opset = LeastOpsetOfPool},
      {.name = "AveragePool",
       .attributes = WindowAttributes(
           {Flag("ceil_mode", 10), Flag("count_include_pad")}, 19),
       .lower = [](const Site& s) { return LowerPool(s, /*averages=*/true); },
       .generate = GeneratePool,
       .weight = 45,
       .least_opset = LeastOpsetOfPool,
       .widened = kHalfTypes},
      {.name = "GlobalMaxPool",
       .lower =
           [](const Site& s) { return LowerGlobalPool(s, /*averages=*/false); },
       .generate = GenerateAlone,
       .weight = 3},
      {.name = "GlobalAveragePool",
       .lower =
           [](const Site& s) { return LowerGlobalPool(s, /*averages=*/true); },
       .generate = GenerateAlone,
       .weight = 6,
       .widened = kHalfTypes},
  };
}

}  // namespace misfold::onnx_ops
