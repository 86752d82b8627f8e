// Conv, ConvTranspose and the pools.

#include "dialects/list.h"
#include "dialects/onnx/ops/families.h"
#include "dialects/onnx/ops/habits.h"
#include "ops/common.h"

namespace misfold::onnx_ops {
namespace {

Lowered LowerConvTranspose(const Site& site) {
  MISFOLD_ASSIGN_OR_RETURN(const WindowOptions window, WindowOf(site, site[1]));
  return TransposedConvolution(
      site[0], site[1], site[2], window, site.Int("group"),
      {site.List("output_padding"), site.List("output_shape")});
}

// An index counts through the whole input. With storage_order, the first
// spatial axis runs fastest.
Lowered LowerMaxPool(const Site& site) {
  const Value x = site[0];
  MISFOLD_ASSIGN_OR_RETURN(const WindowOptions window,
                           WindowOf(site, x.Absent()));
  MISFOLD_ASSIGN_OR_RETURN(const Value y, MaxPool(x, window));
  if (site.Int(kOutputCount) == 1) return y;
  Ints order = Sequence(x.rank());
  if (site.Int("storage_order") != 0)
    std::reverse(order.begin() + kBatchAndChannel, order.end());
  MISFOLD_ASSIGN_OR_RETURN(
      const Value indices,
      LabelsOfMaxima(
          x,
          x.Iota(x.count()).Reshaped(Take(x.dims(), order)).Transposed(order),
          window));
  return site.Results({y, indices.As(DType::kS64)});
}

Value PowersOfSizes(const Site& site) {
  return site[0].Core("abs").Apply("power", site[0].Scalar(site.Int("p")));
}

Lowered RootOfSums(const Site& site, Value sums) {
  MISFOLD_REQUIRE(site.Int("p") > 0, "p must be positive");
  return sums.Apply("power",
                    sums.Scalar(1 / static_cast<double>(site.Int("p"))));
}

Lowered LowerLpPool(const Site& site) {
  MISFOLD_ASSIGN_OR_RETURN(const WindowOptions window,
                           WindowOf(site, site[0].Absent()));
  MISFOLD_ASSIGN_OR_RETURN(const Value sums,
                           SumPool(PowersOfSizes(site), window));
  return RootOfSums(site, sums);
}

// Only from opset 22 on does ONNX say that a window may not start in the
// padding.
int LeastOpsetOfPool(const Node& node, OperandShapes in) {
  Builder builder(Ops());
  const NodeIds operands = {builder.Parameter(*in[0])};
  const Site site(node, operands, builder);
  return ForwardGeometry(WindowOf(site, site[0].Absent()).value(), site[0])
                 .value()
                 .drops_last_window
             ? 22
             : 0;
}

void RefitKernelShape(Node& node, OperandShapes in) {
  Ints& kernel = FieldOf(node, "kernel_shape");
  if (!kernel.empty()) kernel = SpatialDims(in[1]->dims);
}

// Sets the window's attributes, and returns the kernel's sizes.
Ints GenerateWindow(Recipe& r, bool is_pool) {
  const Ints dims = SpatialDims(r.dims());
  const auto count = static_cast<int>(dims.size());
  Ints kernel(count);
  Ints dilations(count);
  Ints pads(2 * count);
  for (int d = 0; d < count; ++d) {
    kernel[d] = std::min(r.random().Pick<int64_t>({1, 2, 2, 3}), dims[d] + 1);
    dilations[d] = r.Percent(15) ? 2 : 1;
    for (int side : {0, count})
      pads[side + d] =
          std::min(std::abs(r.draft().Amount()), is_pool ? kernel[d] - 1 : 2);
  }
  const auto set = [&](absl::string_view name, const Ints& values,
                       int64_t neutral, int percent_stated) {
    if (!AllAre(values, neutral) || r.Percent(percent_stated))
      r.Set(name, values);
  };
  if (is_pool || r.Percent(60)) r.Set("kernel_shape", kernel);
  set("strides", r.Steps(count), 1, 50);
  set("dilations", dilations, 1, is_pool ? 0 : 50);
  if (r.Percent(15)) {
    r.Vary("auto_pad", 100);
  } else {
    set("pads", r.Percent(35) ? Ints(2 * count, 0) : pads, 0, 50);
  }
  return kernel;
}

NodeId GenerateConvolving(Recipe& r) {
  const bool is_transposed = r.op().name == "ConvTranspose";
  if (r.rank() <= kBatchAndChannel || r.dims()[1] == 0) return kNoNode;
  const Ints kernel = GenerateWindow(r, /*is_pool=*/false);
  const int64_t channels = r.dims()[1];
  const int64_t groups =
      r.Percent(25) ? (channels % 2 == 0 && r.Percent(50) ? 2 : channels) : 1;
  const int64_t outputs = r.random().Between(1, 3);
  if (r.Percent(15)) r.Set("output_padding", Ints(kernel.size(), 1));
  const NodeId weights =
      r.Weight(Concat(is_transposed ? Ints{channels, outputs}
                                    : Ints{groups * outputs, channels / groups},
                      kernel));
  return r.Set("group", {groups})
      .Add({r.x(), weights,
            r.Percent(55) ? r.Weight({groups * outputs}) : kLeftOut});
}

NodeId GeneratePool(Recipe& r) {
  if (r.rank() <= kBatchAndChannel) return kNoNode;
  GenerateWindow(r, /*is_pool=*/true);
  return r.Vary("ceil_mode", 25).Vary("count_include_pad", 45).Add();
}

AttributeSchema Spatial(absl::string_view name, int64_t neutral,
                        FieldKind kind = FieldKind::kAmount) {
  AttributeSchema list = ListOf(name, kind, Entries::kSpatialAxes, neutral);
  list.is_pairs = name == "pads";
  return list;
}

std::vector<AttributeSchema> WindowAttributes(
    const std::vector<AttributeSchema>& more, int dilations_since = 0) {
  std::vector<AttributeSchema> attributes = {
      Spatial("kernel_shape", 0, FieldKind::kSize), Spatial("strides", 1),
      Spatial("pads", 0),
      Choice("auto_pad", {"NOTSET", "VALID", "SAME_UPPER", "SAME_LOWER"}),
      Since(dilations_since, Spatial("dilations", 1))};
  attributes.insert(attributes.end(), more.begin(), more.end());
  return attributes;
}

}  // namespace

std::vector<AttributeSchema> ConvAttributes() {
  return WindowAttributes({{.name = "group", .neutral = 1}});
}

std::vector<AttributeSchema> PoolAttributes() {
  return WindowAttributes({Flag("ceil_mode"), Flag("count_include_pad")});
}

absl::StatusOr<WindowOptions> WindowOf(const Site& site, Value weights) {
  const Ints& stated = site.List("kernel_shape");
  const absl::string_view auto_pad = site.Choice("auto_pad");
  // With auto_pad, ONNX's sizes for ceil_mode are those without it.
  WindowOptions window = {
      .kernel = weights ? SpatialDims(weights.dims()) : stated,
      .strides = site.List("strides"),
      .dilations = site.List("dilations"),
      .pads = site.List("pads"),
      .rounds_up = site.Int("ceil_mode") != 0 && auto_pad == "NOTSET"};
  if (auto_pad == "SAME_UPPER") window.padding = Padding::kSameUpper;
  if (auto_pad == "SAME_LOWER") window.padding = Padding::kSameLower;
  MISFOLD_REQUIRE(stated.empty() || stated == window.kernel,
                  "kernel_shape is not that of the weights");
  MISFOLD_REQUIRE(auto_pad == "NOTSET" || AllAre(window.pads, 0),
                  "it has both pads and auto_pad");
  return window;
}

Lowered Convolved(const Site& site, Value x, Value kernel, Value bias) {
  MISFOLD_ASSIGN_OR_RETURN(const WindowOptions window, WindowOf(site, kernel));
  return Convolution(x, kernel, bias, window, site.Int("group"));
}

Lowered Averaged(const Site& site, Value x) {
  MISFOLD_ASSIGN_OR_RETURN(const WindowOptions window,
                           WindowOf(site, x.Absent()));
  return AveragePool(x, window, site.Int("count_include_pad") != 0);
}

std::vector<Schema> WindowOps() {
  return {
      {.name = "Conv",
       .operands = {2, 3},
       .attributes = ConvAttributes(),
       .lower = [](const Site& s) { return Convolved(s, s[0], s[1], s[2]); },
       .generate = GenerateConvolving,
       .weight = 130,
       .refit = RefitKernelShape},
      {.name = "ConvTranspose",
       .operands = {2, 3},
       .attributes =
           WindowAttributes({{.name = "group", .neutral = 1},
                             Spatial("output_padding", 0),
                             Spatial("output_shape", 0, FieldKind::kSize)}),
       .lower = LowerConvTranspose,
       .generate = GenerateConvolving,
       .weight = 25,
       .refit = RefitKernelShape},
      {.name = "MaxPool",
       .domain = kFloatTypes | Only(DType::kS8) | Only(DType::kU8),
       .attributes = WindowAttributes(
           {Flag("ceil_mode", 10), Label("storage_order"), OutputCount()}, 10),
       .lower = LowerMaxPool,
       .generate = GeneratePool,
       .weight = 45,
       .least_opset = LeastOpsetOfPool},
      {.name = "AveragePool",
       .attributes = WindowAttributes(
           {Flag("ceil_mode", 10), Flag("count_include_pad")}, 19),
       .lower = [](const Site& s) { return Averaged(s, s[0]); },
       .generate = GeneratePool,
       .weight = 45,
       .least_opset = LeastOpsetOfPool,
       .widened = kHalfTypes},
      {.name = "LpPool",
       .attributes =
           WindowAttributes({Flag("ceil_mode", 18), Label("p", 2)}, 18),
       .lower = LowerLpPool,
       .least_opset = LeastOpsetOfPool,
       .widened = kHalfTypes},
      {.name = "GlobalLpPool",
       .attributes = {Label("p", 2)},
       .lower =
           [](const Site& s) {
             return RootOfSums(s, PowersOfSizes(s).Reduced(
                                      "add", AxesFrom(s[0], kBatchAndChannel)));
           },
       .widened = kHalfTypes},
      {.name = "GlobalMaxPool",
       .lower =
           [](const Site& s) { return GlobalPool(s[0], /*averages=*/false); },
       .generate = GenerateAlone,
       .weight = 3},
      {.name = "GlobalAveragePool",
       .lower =
           [](const Site& s) { return GlobalPool(s[0], /*averages=*/true); },
       .generate = GenerateAlone,
       .weight = 6,
       .widened = kHalfTypes},
  };
}

}  // namespace misfold::onnx_ops
