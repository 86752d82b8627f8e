// TOSA's pools, convolutions, matmul and resize. Images are [N, H, W, C], and
// `pad` has the two ends of each spatial axis side by side.

#include "ops/kit/windows.h"

#include "dialects/mlir/tosa/habits.h"
#include "ops/kit/axes.h"
#include "ops/kit/products.h"
#include "ops/window.h"

namespace misfold::tosa {
namespace {

constexpr TypeSet kWindowTypes = kInt8 | kReals;

// "wide" is 32 bits.
AttributeSchema Accumulator() {
  return kit::Choice("acc_type", {"wide", "f16"});
}

absl::StatusOr<DType> AccumulatorOf(const Site& in) {
  const DType type = in[0].type();
  if (in.Choice("acc_type") == "f16") {
    MISFOLD_REQUIRE(type == DType::kF16, "only f16 is summed in f16");
    return type;
  }
  if (ByteWidth(type) == 8) return type;
  return IsFloat(type) ? DType::kF32 : DType::kS32;
}

absl::string_view BaseName(const Node& node) { return node.op->schema->name; }

Ints KernelOf(const Node& node, OperandShapes in) {
  if (in.size() == 1) return node.attributes[FieldNamed(*node.op, "kernel")];
  const Ints& dims = in[1]->dims;
  if (dims.size() < 4) return {};
  const int first = BaseName(node) == "tosa.depthwise_conv2d" ? 0 : 1;
  return {dims.begin() + first, dims.end() - 2 + first};
}

// The last window must end where the padded input ends.
absl::StatusOr<kit::WindowOptions> WindowOf(const Site& in, const Ints& kernel,
                                            int rank) {
  const int count = rank - 2;
  MISFOLD_REQUIRE(in[0].rank() == rank, "its input must have rank ", rank);
  MISFOLD_RETURN_IF_ERROR(RequireEntries("the kernel", kernel, count));
  MISFOLD_RETURN_IF_ERROR(RequireEntries("stride", in.List("stride"), count));
  MISFOLD_RETURN_IF_ERROR(RequireEntries("pad", in.List("pad"), 2 * count));
  kit::WindowOptions window = {
      .kernel = kernel, .strides = in.List("stride"), .pads = Ints(2 * count)};
  const bool is_pool = !in[1];
  window.dilations = is_pool ? Ints(count, 1) : in.List("dilation");
  MISFOLD_RETURN_IF_ERROR(RequireEntries("dilation", window.dilations, count));
  for (int d = 0; d < count; ++d) {
    const int64_t low = window.pads[d] = in.List("pad")[2 * d];
    const int64_t high = window.pads[count + d] = in.List("pad")[2 * d + 1];
    MISFOLD_REQUIRE(
        std::min(low, high) >= 0 &&
            std::min({kernel[d], window.strides[d], window.dilations[d]}) >= 1,
        "its pad, kernel, stride or dilation is too small");
    MISFOLD_REQUIRE(!is_pool || std::max(low, high) < kernel[d],
                    "its pad must be less than its kernel");
    const int64_t room = in[0].size(1 + d) + low + high -
                         (kernel[d] - 1) * window.dilations[d] - 1;
    MISFOLD_REQUIRE(room >= 0 && room % window.strides[d] == 0,
                    "its windows do not end with the padded input");
  }
  return window;
}

void RefitAccumulator(Node& node, OperandShapes in) {
  FitFieldsToType(node, in);
  if (FieldNamed(*node.op, "acc_type") >= 0 && in[0]->type != DType::kF16)
    FieldOf(node, "acc_type") = {0};
}

// Pads the end of each axis up to a whole stride, or else drops the stride.
void RefitWindow(Node& node, OperandShapes in) {
  RefitAccumulator(node, in);
  const Ints kernel = KernelOf(node, in);
  const bool is_pool = in.size() == 1;
  const Ints dilation =
      is_pool ? Ints(kernel.size(), 1) : FieldOf(node, "dilation");
  Ints& stride = FieldOf(node, "stride");
  Ints& pad = FieldOf(node, "pad");
  const size_t count = kernel.size();
  if (in[0]->dims.size() != count + 2 || stride.size() != count ||
      dilation.size() != count || pad.size() != 2 * count)
    return;
  for (size_t d = 0; d < count && stride[d] > 0; ++d) {
    int64_t& high = pad[2 * d + 1];
    const int64_t room = in[0]->dims[1 + d] + pad[2 * d] + high -
                         (kernel[d] - 1) * dilation[d] - 1;
    const int64_t missing =
        room < 0 ? -room : (stride[d] - room % stride[d]) % stride[d];
    if (is_pool && high + missing >= kernel[d]) {
      stride[d] = 1;
    } else {
      high += missing;
    }
  }
}

absl::StatusOr<Attributes> PoolWindowOf(const Site& in) {
  MISFOLD_ASSIGN_OR_RETURN(const kit::WindowOptions options,
                           WindowOf(in, in.List("kernel"), 4));
  Attributes window = NeutralWindow(4);
  for (int d = 0; d < 2; ++d) {
    window[kWindowSize][1 + d] = options.kernel[d];
    window[kWindowStride][1 + d] = options.strides[d];
    window[kWindowLow][1 + d] = options.pads[d];
    window[kWindowHigh][1 + d] = options.pads[2 + d];
  }
  return window;
}

Lowered LowerMaxPool(const Site& in) {
  MISFOLD_ASSIGN_OR_RETURN(const Attributes window, PoolWindowOf(in));
  const Value result = FoldedByNanMode(
      in, in[0], "maximum",
      [&](Value x, absl::string_view op) { return x.Windowed(op, window); });
  return IsFloat(result.type()) ? result.WithSpecialsMarked() : result;
}

// Padding does not count. Integers are divided by a multiplier and a shift.
Lowered LowerAvgPool(const Site& in) {
  MISFOLD_ASSIGN_OR_RETURN(const Attributes window, PoolWindowOf(in));
  MISFOLD_ASSIGN_OR_RETURN(const DType accumulator, AccumulatorOf(in));
  const Value x = WithoutZeroPoint(in, "input_zp", in[0], accumulator);
  const Value sum = x.Windowed("add", window);
  const Value one = x.Scalar(1).As(DType::kS64);
  const Value count =
      one.BroadcastTo({1, x.size(1), x.size(2), 1}).Windowed("add", window);
  if (IsFloat(accumulator))
    return WithZeroPoint(in, sum / count.As(accumulator), in[0].type());
  const Value bits = one.Scalar(64) - (count - one).Core("count-leading-zeros");
  const Value multiplier =
      one.Scalar(0x1p30 + 1).Apply("shift-left", bits) / count;
  return WithZeroPoint(in, Scaled(sum.As(DType::kS64), multiplier, bits + 30),
                       in[0].type());
}

Ints SomeNumbers(int count, absl::FunctionRef<int64_t(int)> number) {
  Ints numbers;
  for (int i = 0; i < count; ++i) numbers.push_back(number(i));
  return numbers;
}

Ints SomeKernel(Recipe& r) {
  const bool is_point = r.Percent(25);
  return SomeNumbers(r.rank() - 2, [&](int d) {
    return is_point ? 1
                    : r.random().Between(
                          1, std::min<int64_t>(r.dims()[1 + d] + 1, 3));
  });
}

// As TryRank. Converters often spell a window's padding as an op before it.
bool TryImage(Recipe& r, int rank) {
  if (!TryRank(r, rank)) return false;
  const Op& pad = *r.draft().ops().Find("tosa.pad");
  if (r.Percent(15)) r.Use(pad.generate(pad, r.draft(), r.x()));
  return r.x() != kNoNode;
}

NodeId GeneratePool(Recipe& r) {
  if (!TryImage(r, 4)) return kNoNode;
  const Ints kernel = SomeKernel(r);
  const Ints pad = SomeNumbers(4, [&](int i) {
    return r.Percent(60) ? 0 : r.random().Below(kernel[i / 2]);
  });
  for (absl::string_view name : {"input_zp", "output_zp"})
    r.Set(name, {SomeZeroPoint(r, r.x())});
  return r.Set("kernel", kernel)
      .Set("stride", r.Steps(2))
      .Set("pad", pad)
      .Add();
}

// `weights` is [inputs, outputs, kernel...].
Lowered TransposedSums(const Site& in, Value x, Value weights) {
  const Ints& pad = in.List("out_pad");
  const Ints kernel = kit::SpatialDims(weights.dims());
  MISFOLD_RETURN_IF_ERROR(RequireEntries("out_pad", pad, 4));
  MISFOLD_RETURN_IF_ERROR(RequireEntries("stride", in.List("stride"), 2));
  MISFOLD_ASSIGN_OR_RETURN(
      Value sums, kit::TransposedConvolution(
                      x, weights, x.Absent(),
                      {.kernel = kernel, .strides = in.List("stride")}, 1, {}));
  for (int d = 0; d < 2; ++d) {
    MISFOLD_REQUIRE(std::min(pad[2 * d], pad[2 * d + 1]) > -kernel[d],
                    "out_pad must crop less than the kernel");
    sums =
        kit::PaddedWith(x.Scalar(0), sums, 2 + d, pad[2 * d], pad[2 * d + 1]);
  }
  return sums;
}

// `x` has its channels second. `weights` is as TOSA has it.
Lowered ConvolutionSums(const Site& in, Value x, Value weights) {
  const absl::string_view name = BaseName(in.node());
  const int rank = name == "tosa.conv3d" ? 5 : 4;
  MISFOLD_REQUIRE(x.rank() == rank && weights.rank() == rank,
                  "its input and weights must have rank ", rank);
  if (name == "tosa.transpose_conv2d")
    return TransposedSums(in, x, weights.Transposed({3, 0, 1, 2}));
  int64_t groups = 1;
  if (name == "tosa.depthwise_conv2d") {
    groups = weights.size(2);
    MISFOLD_REQUIRE(groups == x.size(1), "its weights have other channels");
    weights = weights.Transposed({2, 3, 0, 1})
                  .Reshaped({groups * weights.size(3), 1, weights.size(0),
                             weights.size(1)});
  } else {
    weights = kit::WithAxisMoved(weights, rank - 1, 1);
  }
  MISFOLD_ASSIGN_OR_RETURN(
      const kit::WindowOptions window,
      WindowOf(in, kit::SpatialDims(weights.dims()), rank));
  return kit::Convolution(x, weights, x.Absent(), window, groups);
}

Lowered LowerConvolution(const Site& in) {
  MISFOLD_ASSIGN_OR_RETURN(const DType accumulator, AccumulatorOf(in));
  const DType type = IsFloat(accumulator) ? in[0].type() : accumulator;
  const int last = in[0].rank() - 1;
  MISFOLD_REQUIRE(last >= 3, "its input is no image");
  MISFOLD_REQUIRE(in[1].type() == in[0].type() && in[2].type() == type,
                  "its weights or bias have the wrong type");
  const Value x = WithoutZeroPoint(in, "input_zp", in[0], accumulator);
  const Value weights = WithoutZeroPoint(in, "weight_zp", in[1], accumulator);
  MISFOLD_ASSIGN_OR_RETURN(
      const Value sums,
      ConvolutionSums(in, kit::WithAxisMoved(x, last, 1), weights));
  MISFOLD_REQUIRE(in[2].rank() == 1 &&
                      (in[2].count() == 1 || in[2].count() == sums.size(1)),
                  "its bias must have one number, or one for each channel");
  if (!sums) return sums;
  return kit::WithAxisMoved(sums, 1, last).As(type) + in[2];
}

NodeId GenerateConvolution(Recipe& r) {
  const int count = r.op().name == "tosa.conv3d" ? 3 : 2;
  if (!TryImage(r, count + 2)) return kNoNode;
  Random& random = r.random();
  const Ints kernel = SomeKernel(r);
  const int64_t inputs = r.dims().back();
  const int64_t outputs = random.Pick({1, 1, 2, 2, 3});
  const bool is_depthwise = r.op().name == "tosa.depthwise_conv2d";
  const NodeId weights = r.Partner(Shape(
      r.type(), is_depthwise ? Concat(kernel, {inputs, outputs})
                             : Concat(Concat({outputs}, kernel), {inputs})));
  const int64_t channels = is_depthwise ? inputs * outputs : outputs;
  const NodeId bias =
      r.Partner(Shape(IsFloat(r.type()) ? r.type() : DType::kS32,
                      {r.Percent(25) ? 1 : channels}));
  if (weights == kNoNode) return kNoNode;

  const bool pads = r.Percent(60);
  const bool is_transposed = r.op().name == "tosa.transpose_conv2d";
  const Ints pad = SomeNumbers(2 * count, [&](int i) {
    const int64_t amount = pads ? r.draft().Amount() : 0;
    return is_transposed ? std::max(amount, 1 - kernel[i / 2])
                         : std::abs(amount);
  });
  const auto spacing = [&](int) { return random.Pick({1, 1, 2, 2, 3}); };
  return r.Set(is_transposed ? "out_pad" : "pad", pad)
      .Set("stride", is_transposed ? SomeNumbers(2, spacing) : r.Steps(count))
      .Set("dilation", r.Steps(count))
      .Set("input_zp", {SomeZeroPoint(r, r.x())})
      .Set("weight_zp", {SomeZeroPoint(r, weights)})
      .Add({r.x(), weights, bias});
}

Lowered LowerMatMul(const Site& in) {
  const DType type = in[0].type();
  MISFOLD_REQUIRE(in[0].rank() == 3 && in[1].rank() == 3 &&
                      in[0].size(0) == in[1].size(0) && in[1].type() == type,
                  "it takes [N,H,C] and [N,C,W] of one type");
  const bool widens = in.declared_type() == DType::kF32;
  const DType result = ResultType(
      in, IsFloat(type) ? (widens ? DType::kF32 : type) : DType::kS32);
  const Value a = WithoutZeroPoint(in, "a_zp", in[0], result);
  return kit::MatMulOf(a, WithoutZeroPoint(in, "b_zp", in[1], result));
}

NodeId GenerateMatMul(Recipe& r) {
  if (!TryRank(r, 3)) return kNoNode;
  const NodeId b = r.Partner(
      Shape(r.type(), {r.dims()[0], r.dims()[2], r.draft().Extent()}));
  return r.Set("a_zp", {SomeZeroPoint(r, r.x())})
      .Set("b_zp", {SomeZeroPoint(r, r.x())})
      .Gives(Shape(r.Percent(50) ? DType::kF32 : r.type()))
      .Add({r.x(), b});
}

// Along axis 1 + d, output o reads at (o * denominator + offset) / numerator.
Lowered ResizedAlong(const Site& in, Value x, int d) {
  const int64_t unit = in.List("scale")[2 * d];
  const int64_t step = in.List("scale")[2 * d + 1];
  const int64_t offset = in.List("offset")[d];
  const int64_t border = in.List("border")[d];
  const int64_t last = x.size(1 + d) - 1;
  const int64_t span = last * unit - offset + border;
  MISFOLD_REQUIRE(unit > 0 && unit <= 2048 && step > 0 && step < 16 * unit &&
                      offset >= -unit && offset < 16 * unit &&
                      border >= -16 * unit && border < unit,
                  "its scale, offset or border is out of range");
  MISFOLD_REQUIRE(span >= 0 && span % step == 0 && span / step < 16383,
                  "its scale does not give a whole size below 16384");
  const auto each = [&](absl::FunctionRef<int64_t(int64_t)> of_position) {
    // A position is counted from one input element before the first.
    return x.Literal(
        Tabulate(Shape(DType::kS32, {span / step + 1}), [&](int64_t o) {
          return Element::Integer(of_position(o * step + offset + unit));
        }));
  };
  const auto read = [&](int64_t ahead) {
    return x.Taken(1 + d, each([&](int64_t position) {
                     return std::clamp<int64_t>((position + ahead) / unit - 1,
                                                0, last);
                   }));
  };
  if (in.Choice("mode") == "NEAREST_NEIGHBOR") return read(unit / 2);
  const Value whole = x.Scalar(unit);
  const Value part = each([&](int64_t position) { return position % unit; })
                         .As(x.type())
                         .Along(1 + d, 4);
  if (!IsFloat(x.type())) return read(0) * (whole - part) + read(unit) * part;
  const Value fraction = part / whole;
  return read(0) * (x.Scalar(1) - fraction) + read(unit) * fraction;
}

Lowered LowerResize(const Site& in) {
  MISFOLD_REQUIRE(in[0].rank() == 4, "its input must have rank 4");
  MISFOLD_RETURN_IF_ERROR(RequireEntries("scale", in.List("scale"), 4));
  for (absl::string_view name : {"offset", "border"})
    MISFOLD_RETURN_IF_ERROR(RequireEntries(name, in.List(name), 2));
  // Integers are not divided, and so grow by the numerators.
  const bool widens = in.Choice("mode") == "BILINEAR" && !IsFloat(in[0].type());
  MISFOLD_ASSIGN_OR_RETURN(
      const Value rows,
      ResizedAlong(
          in, in[0].As(ResultType(in, widens ? DType::kS32 : in[0].type())),
          0));
  return ResizedAlong(in, rows, 1);
}

void RefitResize(Node& node, OperandShapes in) {
  const Ints& scale = FieldOf(node, "scale");
  const Ints& offset = FieldOf(node, "offset");
  Ints& border = FieldOf(node, "border");
  if (in[0]->rank() != 4 || scale.size() != 4 || offset.size() != 2 ||
      border.size() != 2)
    return;
  for (int d = 0; d < 2 && scale[2 * d + 1] > 0; ++d)
    border[d] -=
        ((in[0]->dims[1 + d] - 1) * scale[2 * d] - offset[d] + border[d]) %
        scale[2 * d + 1];
}

NodeId GenerateResize(Recipe& r) {
  if (!TryRank(r, 4)) return kNoNode;
  Ints scale = SomeNumbers(4, [&](int) {
    return r.random().Pick({1, 1, 2, 2, 3, 4});
  });
  for (int d = 0; d < 2; ++d) {
    if (r.Percent(45)) scale[2 * d + 1] = scale[2 * d];
  }
  const bool shifts = r.Percent(55);
  const auto amounts = [&](int64_t above) {
    return SomeNumbers(2, [&](int d) {
      return shifts ? std::clamp(r.draft().Amount(), -scale[2 * d],
                                 scale[2 * d] + above)
                    : 0;
    });
  };
  return r.Set("scale", scale)
      .Set("offset", amounts(0))
      .Set("border", amounts(-1))
      .Set("mode", {r.random().Below(2)})
      .Add({r.x()});
}

Definition Convolution(absl::string_view name, int weight) {
  const bool is_transposed = name == "tosa.transpose_conv2d";
  Definition definition = {name,
                           kWindowTypes,
                           3,
                           {ZeroPoint("input_zp"), ZeroPoint("weight_zp"),
                            Amounts(is_transposed ? "out_pad" : "pad", 0),
                            Amounts("stride", 1), Accumulator()},
                           LowerConvolution,
                           GenerateConvolution,
                           weight,
                           is_transposed ? RefitAccumulator : RefitWindow};
  if (!is_transposed) definition.fields.push_back(Amounts("dilation", 1));
  definition.is_aligned = false;
  return definition;
}

}  // namespace

Definitions WindowOps() {
  return {
      {.name = "tosa.max_pool2d",
       .domain = kWindowTypes,
       .fields = {Amounts("kernel", 1), Amounts("stride", 1), Amounts("pad", 0),
                  NanMode()},
       .lower = LowerMaxPool,
       .generate = GeneratePool,
       .weight = 16,
       .refit = RefitWindow},
      {.name = "tosa.avg_pool2d",
       .domain = kWindowTypes,
       .fields = {ZeroPoint("input_zp"), ZeroPoint("output_zp"),
                  Amounts("kernel", 1), Amounts("stride", 1), Amounts("pad", 0),
                  Accumulator()},
       .lower = LowerAvgPool,
       .generate = GeneratePool,
       .weight = 16,
       .refit = RefitWindow},
      Convolution("tosa.conv2d", 14),
      Convolution("tosa.depthwise_conv2d", 16),
      Convolution("tosa.transpose_conv2d", 14),
      Convolution("tosa.conv3d", 2),
      {.name = "tosa.matmul",
       .domain = kWindowTypes,
       .operands = 2,
       .fields = {ZeroPoint("a_zp"), ZeroPoint("b_zp")},
       .lower = LowerMatMul,
       .generate = GenerateMatMul,
       .weight = 4,
       .is_aligned = false},
      {.name = "tosa.resize",
       .domain = kWindowTypes,
       .fields = {AsOperand(Amounts("scale", 1)),
                  AsOperand(Amounts("offset", 0)),
                  AsOperand(Amounts("border", 0)),
                  kit::Choice("mode", {"NEAREST_NEIGHBOR", "BILINEAR"})},
       .lower = LowerResize,
       .generate = GenerateResize,
       .weight = 10,
       .refit = RefitResize},
  };
}

}  // namespace misfold::tosa
