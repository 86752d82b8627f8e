// LiteRT's convolutions, pools, products and resizing. Images are [N, H, W, C].

#include "ops/kit/windows.h"

#include "dialects/mlir/tfl/definition.h"
#include "ops/kit/axes.h"
#include "ops/kit/products.h"

namespace misfold::tfl {
namespace {

Value ChannelsFirst(Value x) { return x.Transposed({0, 3, 1, 2}); }

Lowered ChannelsLast(const Lowered& x) {
  MISFOLD_RETURN_IF_ERROR(x.status());
  return x->Transposed({0, 2, 3, 1});
}

// `sizes` are those that the windows lie on. With SAME there is one window for
// each stride, and an odd cell of padding goes to the end.
absl::StatusOr<kit::WindowOptions> WindowOf(const Site& in, const Ints& sizes,
                                            const Ints& kernel) {
  const bool dilates = !in.List("dilation_h_factor").empty();
  kit::WindowOptions window = {
      .kernel = kernel,
      .strides = {in.Int("stride_h"), in.Int("stride_w")},
      .dilations = {dilates ? in.Int("dilation_h_factor") : 1,
                    dilates ? in.Int("dilation_w_factor") : 1},
      .pads = Ints(4, 0)};
  for (int d = 0; d < 2; ++d) {
    const int64_t stride = window.strides[d];
    MISFOLD_REQUIRE(std::min({kernel[d], stride, window.dilations[d]}) >= 1,
                    "its filter, strides and dilations must be at least 1");
    const int64_t reach = (kernel[d] - 1) * window.dilations[d] + 1;
    const int64_t last = (sizes[1 + d] - 1) / stride * stride;
    const int64_t total =
        in.Choice("padding") == "SAME"
            ? std::max<int64_t>(last + reach - sizes[1 + d], 0)
            : 0;
    MISFOLD_REQUIRE(sizes[1 + d] + total >= reach, "no window fits");
    window.pads[d] = total / 2;
    window.pads[2 + d] = total - total / 2;
  }
  return window;
}

absl::Status RequireImages(Value x, Value filter) {
  MISFOLD_REQUIRE(x.rank() == 4 && filter.rank() == 4 && x.count() > 0 &&
                      filter.count() > 0,
                  "its input and filter must have rank 4, and not be empty");
  return absl::OkStatus();
}

// `filter` is [outputs, H, W, inputs / groups].
Lowered Convolved(const Site& in, Value filter) {
  MISFOLD_ASSIGN_OR_RETURN(
      const kit::WindowOptions window,
      WindowOf(in, in[0].dims(), {filter.size(1), filter.size(2)}));
  return ChannelsLast(kit::Convolution(ChannelsFirst(in[0]),
                                       ChannelsFirst(filter), in[2], window,
                                       in[0].size(3) / filter.size(3)));
}

Lowered LowerConv(const Site& in) {
  MISFOLD_RETURN_IF_ERROR(RequireImages(in[0], in[1]));
  return Convolved(in, in[1]);
}

Lowered LowerDepthwise(const Site& in) {
  MISFOLD_RETURN_IF_ERROR(RequireImages(in[0], in[1]));
  MISFOLD_REQUIRE(in[1].size(0) == 1, "its filter must be [1, H, W, outputs]");
  return Convolved(in, in[1].Transposed({3, 1, 2, 0}));
}

// The gradient of a convolution whose input has the declared sizes. Its
// operands are the filter, the input and the bias.
Lowered LowerTransposeConv(const Site& in) {
  const Value filter = in[0];
  const Value x = in[1];
  const Ints& dims = in.node().shape.dims;
  MISFOLD_RETURN_IF_ERROR(RequireImages(x, filter));
  MISFOLD_REQUIRE(dims.size() == 4, "its result must have rank 4");
  MISFOLD_ASSIGN_OR_RETURN(
      kit::WindowOptions window,
      WindowOf(in, dims, {filter.size(1), filter.size(2)}));
  const Ints pads = std::exchange(window.pads, {});
  for (int d = 0; d < 2; ++d) {
    const int64_t span = dims[1 + d] + pads[d] + pads[2 + d] - window.kernel[d];
    if (span < 0 || span / window.strides[d] + 1 != x.size(1 + d))
      return Unsupported(
          "a convolution of its result would not have the size of its input");
  }
  MISFOLD_ASSIGN_OR_RETURN(
      Value sums, kit::TransposedConvolution(ChannelsFirst(x),
                                             filter.Transposed({3, 0, 1, 2}),
                                             x.Absent(), window, 1, {}));
  for (int d = 0; d < 2; ++d)
    sums = kit::PaddedWith(x.Scalar(0), sums, 2 + d, -pads[d],
                           dims[1 + d] + pads[d] - sums.size(2 + d));
  return ChannelsLast(in[2] ? sums + in[2].Along(1, 4) : sums);
}

template <bool kAverages>
Lowered LowerPool(const Site& in) {
  MISFOLD_RETURN_IF_ERROR(RequireImages(in[0], in[0]));
  MISFOLD_ASSIGN_OR_RETURN(
      const kit::WindowOptions window,
      WindowOf(in, in[0].dims(),
               {in.Int("filter_height"), in.Int("filter_width")}));
  const Value x = ChannelsFirst(in[0]);
  return ChannelsLast(kAverages ? kit::AveragePool(x, window, false)
                                : kit::MaxPool(x, window));
}

// Sets the window's fields, and gives its sizes.
Ints SomeWindow(Recipe& r) {
  const auto size = [&](int d) {
    return r.random().Between(1, std::min<int64_t>(r.dims()[d] + 1, 3));
  };
  Ints kernel = r.Percent(25) ? Ints{1, 1} : Ints{size(1), size(2)};
  for (absl::string_view name :
       {"stride_h", "stride_w", "dilation_h_factor", "dilation_w_factor"})
    r.Set(name, r.Steps(1));
  r.Vary("padding", 50)
      .Set("filter_height", {kernel[0]})
      .Set("filter_width", {kernel[1]});
  return kernel;
}

// Converters often spell a window's padding as an op before it.
bool TryImage(Recipe& r) {
  if (!TryRank(r, 4) || r.shape().element_count() == 0) return false;
  const Op& pad = *r.draft().ops().Find("tfl.pad");
  if (r.Percent(15)) r.Use(pad.generate(pad, r.draft(), r.x()));
  return r.x() != kNoNode;
}

NodeId GeneratePool(Recipe& r) {
  if (!TryImage(r)) return kNoNode;
  SomeWindow(r);
  return r.Add();
}

NodeId GenerateConv(Recipe& r) {
  if (!TryImage(r)) return kNoNode;
  const Ints kernel = SomeWindow(r);
  const int64_t inputs = r.dims()[3];
  const bool is_depthwise = r.op().name == "tfl.depthwise_conv_2d";
  const int64_t groups =
      is_depthwise ? inputs : (inputs % 2 == 0 && r.Percent(15) ? 2 : 1);
  const int64_t outputs = groups * r.random().Pick({1, 1, 2, 3});
  const Ints filter =
      is_depthwise ? Ints{1, kernel[0], kernel[1], outputs}
                   : Ints{outputs, kernel[0], kernel[1], inputs / groups};
  return r.Add({r.x(), r.Weight(filter), r.Weight({outputs})});
}

NodeId GenerateTransposeConv(Recipe& r) {
  if (!TryImage(r)) return kNoNode;
  const Ints kernel = SomeWindow(r);
  Shape result = r.shape();
  result.dims[3] = r.random().Between(1, 3);
  const bool is_same = !HasFlag(r.node(), "padding");
  for (int d = 0; d < 2; ++d) {
    const int64_t stride =
        FieldOf(r.node(), d == 0 ? "stride_h" : "stride_w")[0];
    result.dims[1 + d] = (r.dims()[1 + d] - 1) * stride +
                         (is_same ? 1 : kernel[d]) + r.random().Below(stride);
  }
  const int64_t outputs = result.dims[3];
  return r.Gives(result).Add(
      {r.Weight({outputs, kernel[0], kernel[1], r.dims()[3]}), r.x(),
       r.Percent(70) ? r.Weight({outputs}) : kit::kLeftOut});
}

// The weights are [outputs, inputs], and the input is taken as rows of inputs.
Lowered LowerFullyConnected(const Site& in) {
  const Value weights = in[1];
  const int64_t depth = weights.size(1);
  MISFOLD_REQUIRE(weights.rank() == 2 && depth > 0 && in[0].rank() > 0,
                  "its weights must be a matrix, and its input no scalar");
  const Value rows = in.Int("keep_num_dims") != 0
                         ? in[0]
                         : in[0].Reshaped({in[0].count() / depth, depth});
  const Value product = kit::MatMulOf(rows, weights.Transposed({1, 0}));
  return in[2] ? product + in[2].Reshaped({weights.size(0)}) : product;
}

NodeId GenerateFullyConnected(Recipe& r) {
  if (r.rank() == 0 || r.shape().element_count() == 0) return kNoNode;
  const int64_t outputs = r.random().Between(1, 4);
  const bool keeps = r.Percent(50);
  const int64_t depth =
      !keeps && r.Percent(20) ? r.shape().element_count() : r.dims().back();
  return r.Set("keep_num_dims", {keeps ? 1 : 0})
      .Add({r.x(), r.Weight({outputs, depth}),
            r.Percent(70) ? r.Weight({outputs}) : kit::kLeftOut});
}

Lowered LowerBatchMatMul(const Site& in) {
  MISFOLD_REQUIRE(in[0].rank() >= 2 && in[1].rank() >= 2, "it takes matrices");
  const auto side = [&](int k, absl::string_view adjoint) {
    const Value x = in[k];
    return in.Int(adjoint) != 0
               ? kit::WithAxisMoved(x, x.rank() - 1, x.rank() - 2)
               : x;
  };
  return kit::MatMulOf(side(0, "adj_x"), side(1, "adj_y"));
}

NodeId GenerateBatchMatMul(Recipe& r) {
  if (r.rank() < 2 || r.shape().element_count() == 0) return kNoNode;
  r.Vary("adj_x", 25).Vary("adj_y", 35);
  Ints matrix = {r.dims()[r.rank() - (HasFlag(r.node(), "adj_x") ? 2 : 1)],
                 r.random().Between(1, 3)};
  if (HasFlag(r.node(), "adj_y")) std::swap(matrix[0], matrix[1]);
  const Ints batch = r.Broadcastable(Take(r.dims(), Sequence(r.rank() - 2)),
                                     /*may_grow=*/true);
  return r.Add({r.x(), r.Partner(Shape(r.type(), Concat(batch, matrix)))});
}

// For each index of the resized axis, where in the operand it lies, in f32.
Value PlacesOf(const Site& in, int axis, double offset) {
  const Value x = in[0];
  const auto from = static_cast<double>(x.size(axis));
  const int64_t count = in.List("size")[axis - 1];
  const auto to = static_cast<double>(count);
  const bool aligns = in.Int("align_corners") != 0 && count > 1;
  const Value index = x.Iota(count).As(DType::kF32);
  return (index + offset) *
         RoundTo(DType::kF32, aligns ? (from - 1) / (to - 1) : from / to);
}

template <bool kIsLinear>
Lowered LowerResize(const Site& in) {
  MISFOLD_RETURN_IF_ERROR(RequireImages(in[0], in[0]));
  const bool is_centred = in.Int("half_pixel_centers") != 0;
  const bool aligns = in.Int("align_corners") != 0;
  const Ints& size = in.List("size");
  MISFOLD_REQUIRE(size.size() == 2 && std::min(size[0], size[1]) > 0 &&
                      !(is_centred && aligns),
                  "it needs two sizes, and at most one of its two flags");
  Value x = in[0];
  for (int axis = 1; axis <= 2; ++axis) {
    const auto last = static_cast<double>(x.size(axis) - 1);
    const auto taken = [&](Value index) {
      return x.Taken(
          axis,
          Min(Max(index, index.Scalar(0)), index.Scalar(last)).As(DType::kS32));
    };
    Value place = PlacesOf(in, axis, is_centred ? 0.5 : 0);
    if (!kIsLinear) {
      x = taken(place.Core(aligns ? "round-nearest-afz" : "floor"));
      continue;
    }
    if (is_centred) place = place + -0.5;
    const Value low = place.Core("floor");
    const Value share = (place - low).As(x.type()).Along(axis, 4);
    x = (taken(low) * (share.Scalar(1) - share) + taken(low + 1) * share)
            .WithSpecialsMarked()
            // XNNPACK moves a place that is before the first element onto it.
            .SpecialWith(taken(Max(low, low.Scalar(0)) + 1));
  }
  return x;
}

NodeId GenerateResize(Recipe& r) {
  if (!TryImage(r)) return kNoNode;
  const auto size = [&](int d) {
    return r.Percent(50) ? 2 * r.dims()[d] : r.random().Between(1, 6);
  };
  return r.Set("size", {size(1), size(2)})
      .Vary(r.Percent(50) ? "align_corners" : "half_pixel_centers", 70)
      .Add();
}

std::vector<AttributeSchema> WindowFields(
    std::initializer_list<absl::string_view> more) {
  std::vector<AttributeSchema> fields = {
      kit::Choice("padding", {"SAME", "VALID"}), Number("stride_h", 1),
      Number("stride_w", 1), Activation()};
  for (absl::string_view name : more) fields.push_back(Number(name, 1));
  return fields;
}

}  // namespace

Definitions WindowOps() {
  using enum Scaling;
  const auto conv = WindowFields({"dilation_h_factor", "dilation_w_factor"});
  const auto pool = WindowFields({"filter_height", "filter_width"});
  const std::vector<AttributeSchema> resize = {
      kit::AsInput(
          1, kit::ListOf("size", FieldKind::kAmount, kit::Entries::kNone, 1)),
      kit::Flag("align_corners"), kit::Flag("half_pixel_centers")};
  return {
      {"tfl.conv_2d",
       kFloat,
       {2, 3},
       conv,
       LowerConv,
       GenerateConv,
       16,
       kWeighted,
       /*has_int16=*/true},
      {.name = "tfl.depthwise_conv_2d",
       .operands = {2, 3},
       .fields = conv,
       .lower = LowerDepthwise,
       .generate = GenerateConv,
       .weight = 10,
       .scaling = kWeighted,
       .has_int16 = true,
       .channel_axis = 3,
       .count_name = "depth_multiplier",
       .count =
           [](const Node& /*node*/, OperandShapes in) {
             return in[1]->dims[3] / in[0]->dims[3];
           }},
      {.name = "tfl.transpose_conv",
       .operands = {2, 3},
       .fields = WindowFields({}),
       .lower = LowerTransposeConv,
       .generate = GenerateTransposeConv,
       .weight = 5,
       .shape_operand = 0},
      {"tfl.average_pool_2d",
       kFloat,
       {1},
       pool,
       LowerPool<true>,
       GeneratePool,
       6,
       kShared},
      {"tfl.max_pool_2d",
       kFloat,
       {1},
       pool,
       LowerPool<false>,
       GeneratePool,
       6,
       kShared},
      {"tfl.fully_connected",
       kFloat,
       {2, 3},
       {Activation(), kit::Choice("weights_format", {"DEFAULT"}),
        kit::Flag("keep_num_dims")},
       LowerFullyConnected,
       GenerateFullyConnected,
       16,
       kWeighted,
       /*has_int16=*/true},
      {"tfl.batch_matmul",
       kFloat,
       {2},
       {kit::Flag("adj_x"), kit::Flag("adj_y")},
       LowerBatchMatMul,
       GenerateBatchMatMul,
       10,
       kFree},
      {"tfl.resize_bilinear",
       kFloat,
       {1},
       resize,
       LowerResize<true>,
       GenerateResize,
       2},
      {"tfl.resize_nearest_neighbor",
       kFloat,
       {1},
       resize,
       LowerResize<false>,
       GenerateResize,
       2,
       kShared},
  };
}

}  // namespace misfold::tfl
