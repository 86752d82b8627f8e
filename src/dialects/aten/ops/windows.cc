// Convolutions and pools.

#include "ops/kit/windows.h"

#include "dialects/aten/ops/families.h"
#include "ops/kit/indices.h"

namespace misfold::aten {
namespace {

// One number stands for all spatial axes.
Ints ForEachAxis(const Call& call, absl::string_view name) {
  const Ints& given = call.Integers(name);
  return given.size() == 1 ? Ints(std::max(call[0].rank() - 2, 1), given[0])
                           : given;
}

kit::WindowOptions WindowOf(const Call& call, Ints kernel) {
  const Ints padding = ForEachAxis(call, "padding");
  return {.kernel = std::move(kernel),
          .strides = ForEachAxis(call, "stride"),
          .dilations = ForEachAxis(call, "dilation"),
          .pads = Concat(padding, padding),
          .rounds_up = call.Flag("ceil_mode")};
}

Lowered LowerConvolution(const Call& call) {
  MISFOLD_REQUIRE(call[0].rank() == call[1].rank() && call[0].count() > 0 &&
                      call[1].count() > 0,
                  "input and weight need one rank, and elements");
  const kit::WindowOptions window =
      WindowOf(call, kit::SpatialDims(call[1].dims()));
  if (!(call.Has("transposed") ? call.Flag("transposed")
                               : call.Has("output_padding")))
    return kit::Convolution(call[0], call[1], call.Get("bias"), window,
                            call.Int("groups"));
  return kit::TransposedConvolution(
      call[0], call[1], call.Get("bias"), window, call.Int("groups"),
      {.extra = ForEachAxis(call, "output_padding")});
}

// For the convolution of `x` that has the gradient `dy`. The batch takes the
// place of the channels.
Lowered WeightGradient(Value x, Value dy, kit::WindowOptions window,
                       int64_t groups) {
  const Ints kernel = std::exchange(window.kernel, kit::SpatialDims(dy.dims()));
  std::swap(window.strides, window.dilations);
  const Ints image = kit::SpatialDims(x.dims());
  const int64_t channels = x.size(1) / groups;
  MISFOLD_ASSIGN_OR_RETURN(
      Value sums,
      kit::Convolution(
          x.Reshaped({x.size(0), groups, channels, Product(image)})
              .Transposed({2, 1, 0, 3})
              .Reshaped(Concat({channels, groups * x.size(0)}, image)),
          kit::WithAxisMoved(dy, 0, 1), x.Absent(), window, groups));
  for (int64_t d = 0; d < std::ssize(kernel); ++d)
    sums = sums.Sliced(2 + d, 0, kernel[d]);
  return kit::WithAxisMoved(sums, 0, 1);
}

// The gradients of the input, the weight and the bias.
Lowered LowerConvolutionGradient(const Call& call) {
  const Value dy = call[0];
  const Value x = call[1];
  const Value weight = call[2];
  const int64_t groups = call.Int("groups");
  MISFOLD_ASSIGN_OR_RETURN(const Value y, LowerConvolution(call.ForwardOn(x)));
  MISFOLD_REQUIRE(y.dims() == dy.dims(),
                  "its gradient does not suit the result");
  const kit::WindowOptions window =
      WindowOf(call, kit::SpatialDims(weight.dims()));
  MISFOLD_ASSIGN_OR_RETURN(const kit::Geometry geometry,
                           kit::StatedGeometry(window, x));
  // What lies beyond the last window.
  Ints extra;
  for (int d = 0; d < x.rank() - 2; ++d)
    extra.push_back((x.size(2 + d) + 2 * geometry.window[kWindowLow][d] -
                     geometry.reach(d)) %
                    geometry.window[kWindowStride][d]);
  const bool is_transposed = call.Flag("transposed");
  MISFOLD_ASSIGN_OR_RETURN(
      Value dx, is_transposed
                    ? kit::Convolution(dy, weight, x.Absent(), window, groups)
                    : kit::TransposedConvolution(dy, weight, x.Absent(), window,
                                                 groups, {.extra = extra}));
  for (int d = 2; d < x.rank(); ++d) dx = dx.Sliced(d, 0, x.size(d));
  MISFOLD_ASSIGN_OR_RETURN(
      const Value dw, is_transposed ? WeightGradient(dy, x, window, groups)
                                    : WeightGradient(x, dy, window, groups));
  const Value db =
      dy.Reduced("add", OtherAxes(dy.rank(), {1})).Reshaped({dy.size(1)});
  // Kernels differ in whether they multiply the padding.
  return TupleOf({call.Rounded(dx.WithSpecialsMarked()),
                  call.Rounded(dw.WithSpecialsMarked()), call.Rounded(db)});
}

template <int kRank, Lowered (*kLower)(const Call&)>
Lowered OfRank(const Call& call) {
  if (call[0].rank() == kRank - 1)
    return Unsupported("misfold has it only for batches");
  MISFOLD_REQUIRE(call[0].rank() == kRank, "its input needs ", kRank, " axes");
  return kLower(call);
}

Keywords SomeWindow(CallRecipe& r) {
  Ints kernel(std::max(r.rank() - 2, 1));
  for (int64_t& size : kernel) size = r.random().Between(1, 3);
  const Ints strides =
      r.Steps(r.Percent(25) ? static_cast<int>(kernel.size()) : 1);
  return {{"kernel_size", Argument::IntList(kernel)},
          {"stride", Argument::IntList(strides)},
          {"padding", Argument::IntList({r.Percent(30) ? 1 : 0})},
          {"dilation", Argument::IntList({r.Percent(15) ? 2 : 1})}};
}

NodeId GenerateConvolution(CallRecipe& r) {
  if (r.rank() < 3) return kNoNode;
  const int64_t groups = r.Percent(25) ? std::max<int64_t>(r.dims()[1], 1) : 1;
  Ints sizes = {groups * r.random().Between(1, 2), r.dims()[1] / groups};
  for (int axis = 2; axis < r.rank(); ++axis)
    sizes.push_back(r.random().Between(1, 2));
  Keywords given = SomeWindow(r);
  given["bias"] = r.Percent(50) ? r.Tensor({sizes[0]}) : Argument();
  if (r.schema().Find("output_padding") != nullptr) {
    sizes[1] = std::exchange(sizes[0], r.dims()[1]) / groups;
    given["output_padding"] = Argument::IntList({r.Percent(30) ? 1 : 0});
  }
  given["weight"] = r.Tensor(sizes);
  given["groups"] = Argument::Int(groups);
  return r.Make(std::move(given));
}

absl::StatusOr<kit::WindowOptions> PoolWindow(const Call& call) {
  kit::WindowOptions window = WindowOf(call, ForEachAxis(call, "kernel_size"));
  if (window.strides.empty()) window.strides = window.kernel;
  MISFOLD_REQUIRE(
      call[0].count() > 0 && std::ssize(window.kernel) == call[0].rank() - 2,
      "it needs elements, and a kernel size for each axis");
  for (size_t d = 0; d < window.pads.size(); ++d)
    MISFOLD_REQUIRE(
        2 * window.pads[d] <= window.kernel[d % window.kernel.size()],
        "its padding is more than half of its kernel");
  return window;
}

Lowered LowerMaxPool(const Call& call) {
  MISFOLD_ASSIGN_OR_RETURN(const kit::WindowOptions window, PoolWindow(call));
  return kit::MaxPool(call[0], window);
}

// Indices count within one image.
Lowered LowerMaxPoolAndIndices(const Call& call) {
  MISFOLD_ASSIGN_OR_RETURN(const kit::WindowOptions window, PoolWindow(call));
  const Value x = call[0];
  MISFOLD_ASSIGN_OR_RETURN(const Value maxima, kit::MaxPool(x, window));
  const Ints image = kit::SpatialDims(x.dims());
  const Value places =
      Positions(x, Product(image)).Reshaped(image).BroadcastTo(x.dims());
  MISFOLD_ASSIGN_OR_RETURN(const Value indices,
                           kit::LabelsOfMaxima(x, places, window));
  return TupleOf({call.Rounded(maxima), indices});
}

Lowered LowerMaxPoolGradient(const Call& call) {
  const Value x = call[1];
  const Value indices = call.Get("indices");
  MISFOLD_REQUIRE(indices.dims() == call[0].dims() && x.rank() > 2 &&
                      indices.rank() == x.rank() && x.count() > 0 &&
                      indices.size(0) == x.size(0) &&
                      indices.size(1) == x.size(1),
                  "its gradient does not suit the result");
  const auto by_image = [&](Value array) {
    const int64_t images = x.size(0) * x.size(1);
    return array.Reshaped({images, array.count() / images});
  };
  MISFOLD_ASSIGN_OR_RETURN(
      const Value sums,
      kit::ScatteredElements(by_image(x.Scalar(0).BroadcastTo(x.dims())),
                             by_image(indices), by_image(call[0]), 1, "add"));
  return sums.Reshaped(x.dims());
}

// Inductor keeps the place within each window, and works the index out later.
Lowered LowerMaxPoolAndOffsets(const Call& call) {
  MISFOLD_ASSIGN_OR_RETURN(const kit::WindowOptions window, PoolWindow(call));
  MISFOLD_ASSIGN_OR_RETURN(const Value both, LowerMaxPoolAndIndices(call));
  const Value indices = both.Part(1);
  if (!indices) return indices;
  const Value width = indices.Scalar(call[0].size(3));
  const auto cell = [&](Value place, int d) {
    const Value start = Positions(place, place.size(2 + d)).Along(d, 2) *
                            static_cast<double>(window.strides[d]) +
                        static_cast<double>(-window.pads[d]);
    return (place - start) / place.Scalar(window.dilations[d]);
  };
  MISFOLD_REQUIRE(window.pads.size() == 4 && window.dilations.size() == 2,
                  "it needs padding and dilation");
  const Value offsets =
      cell(indices / width, 0) * static_cast<double>(window.kernel[1]) +
      cell(indices.Apply("remainder", width), 1);
  return TupleOf({both.Part(0), offsets.As(DType::kS8)});
}

Lowered LowerOffsetsToIndices(const Call& call) {
  const Value offsets = call[0].As(DType::kS64);
  const auto entry = [&](const char* name, int d) {
    return static_cast<double>(ForEachAxis(call, name)[d]);
  };
  for (const char* name :
       {"kernel_size", "input_size", "stride", "padding", "dilation"})
    MISFOLD_REQUIRE(offsets.rank() == 4 && ForEachAxis(call, name).size() == 2,
                    name, " needs two entries");
  const Value width = offsets.Scalar(entry("kernel_size", 1));
  const auto place = [&](Value cell, int d) {
    return Positions(cell, cell.size(2 + d)).Along(d, 2) * entry("stride", d) +
           -entry("padding", d) + cell * entry("dilation", d);
  };
  return place(offsets / width, 0) * entry("input_size", 1) +
         place(offsets.Apply("remainder", width), 1);
}

Lowered LowerAveragePool(const Call& call) {
  MISFOLD_ASSIGN_OR_RETURN(const kit::WindowOptions window, PoolWindow(call));
  if (call.Integers("divisor_override").empty())
    return kit::AveragePool(call[0], window, call.Flag("count_include_pad"));
  MISFOLD_REQUIRE(call.Int("divisor_override") != 0, "its divisor is zero");
  MISFOLD_ASSIGN_OR_RETURN(const Value sums, kit::SumPool(call[0], window));
  return sums / sums.Scalar(call.Int("divisor_override"));
}

Lowered LowerAdaptivePool(const Call& call) {
  constexpr int64_t kMostParts = 256;
  Value x = call[0];
  const Ints counts = call.Has("output_size")
                          ? call.Integers("output_size")
                          : kit::SpatialDims(call.Get("grad_output").dims());
  MISFOLD_REQUIRE(std::ssize(counts) == x.rank() - 2 && x.count() > 0,
                  "it needs elements, and a size for each axis");
  for (int axis = 2; axis < x.rank(); ++axis) {
    const int64_t count = counts[axis - 2];
    MISFOLD_REQUIRE(count > 0, "its sizes must be positive");
    MISFOLD_LIMIT(count <= kMostParts, "its size is beyond the limit of ",
                  kMostParts);
    std::vector<Value> parts;
    for (int64_t k = 0; k < count; ++k)
      parts.push_back(x.Sliced(axis, k * x.size(axis) / count,
                               ((k + 1) * x.size(axis) + count - 1) / count)
                          .Mean({axis}));
    x = Joined(parts, axis);
  }
  return x;
}

NodeId GenerateOutputSize(CallRecipe& r) {
  Ints sizes(std::max(r.rank() - 2, 0));
  for (int64_t& size : sizes) size = r.Extent();
  return r.Make({{"output_size", Argument::IntList(sizes)}});
}

NodeId GeneratePool(CallRecipe& r) { return r.Make(SomeWindow(r)); }

}  // namespace

Definitions WindowOps() {
  Definitions ops = {
      OnFloats("conv1d(Tensor input, Tensor weight, Tensor? bias=None, int[] "
               "stride=1, int[] padding=0, int[] dilation=1, int groups=1)",
               OfRank<3, LowerConvolution>, 1, GenerateConvolution),
      OnFloats("conv2d(Tensor input, Tensor weight, Tensor? bias=None, int[] "
               "stride=1, int[] padding=0, int[] dilation=1, int groups=1)",
               OfRank<4, LowerConvolution>, 3, GenerateConvolution),
      OnFloats("convolution(Tensor input, Tensor weight, Tensor? bias, int[] "
               "stride, int[] padding, int[] dilation, bool transposed, int[] "
               "output_padding, int groups)",
               LowerConvolution),
      OnFloats("max_pool2d(Tensor self, int[] kernel_size, int[] stride=[], "
               "int[] padding=0, int[] dilation=1, bool ceil_mode=False)",
               OfRank<4, LowerMaxPool>, 2, GeneratePool),
      OnFloats(
          "max_pool2d_with_indices(Tensor self, int[] kernel_size, int[] "
          "stride=[], int[] padding=0, int[] dilation=1, bool ceil_mode=False)",
          OfRank<4, LowerMaxPoolAndIndices>, 1, GeneratePool, kAtenOnly),
      OnFloats(
          "_low_memory_max_pool_with_offsets(Tensor self, int[] kernel_size, "
          "int[] stride, int[] padding, int[] dilation, bool ceil_mode)",
          OfRank<4, LowerMaxPoolAndOffsets>, 0, nullptr, kPrimsOnly),
      Moving("_low_memory_max_pool_offsets_to_indices(Tensor offsets, int[] "
             "kernel_size, int[] input_size, int[] stride, int[] padding, "
             "int[] dilation)",
             LowerOffsetsToIndices, 0, nullptr, kPrimsOnly),
      OnFloats("avg_pool2d(Tensor self, int[] kernel_size, int[] stride=[], "
               "int[] padding=0, bool ceil_mode=False, bool "
               "count_include_pad=True, int? divisor_override=None)",
               OfRank<4, LowerAveragePool>, 2, GeneratePool, kFunctional),
      OnFloats("adaptive_avg_pool2d(Tensor self, int[] output_size)",
               OfRank<4, LowerAdaptivePool>, 1, GenerateOutputSize, kFunctional,
               "_adaptive_avg_pool2d"),
      OnFloats("adaptive_avg_pool1d(Tensor self, int[] output_size)",
               OfRank<3, LowerAdaptivePool>, 1, GenerateOutputSize),
      OnFloats(
          "avg_pool1d(Tensor self, int[] kernel_size, int[] stride=[], "
          "int[] padding=0, bool ceil_mode=False, bool count_include_pad=True)",
          OfRank<3, LowerAveragePool>, 1, GeneratePool),
      OnFloats("avg_pool3d(Tensor self, int[] kernel_size, int[] stride=[], "
               "int[] padding=0, bool ceil_mode=False, bool "
               "count_include_pad=True, int? divisor_override=None)",
               OfRank<5, LowerAveragePool>, 0, nullptr, kAtenOnly),
      OnFloats("max_pool1d(Tensor self, int[] kernel_size, int[] stride=[], "
               "int[] padding=0, int[] dilation=1, bool ceil_mode=False)",
               OfRank<3, LowerMaxPool>, 1, GeneratePool),
      OnFloats(
          "max_pool3d_with_indices(Tensor self, int[] kernel_size, int[] "
          "stride=[], int[] padding=0, int[] dilation=1, bool ceil_mode=False)",
          OfRank<5, LowerMaxPoolAndIndices>, 0, nullptr, kAtenOnly),
      OnFloats(
          "conv_transpose1d(Tensor input, Tensor weight, Tensor? bias=None, "
          "int[] stride=1, int[] padding=0, int[] output_padding=0, int "
          "groups=1, int[] dilation=1)",
          OfRank<3, Without16Bits<LowerConvolution>>, 1, GenerateConvolution),
      OnFloats(
          "conv_transpose2d(Tensor input, Tensor weight, Tensor? bias=None, "
          "int[] stride=1, int[] padding=0, int[] output_padding=0, int "
          "groups=1, int[] dilation=1)",
          OfRank<4, Without16Bits<LowerConvolution>>, 1, GenerateConvolution),
      Backward("convolution_backward(Tensor grad_output, Tensor input, Tensor "
               "weight, int[]? bias_sizes, int[] stride, int[] padding, int[] "
               "dilation, bool transposed, int[] output_padding, int groups, "
               "bool[] output_mask)",
               LowerConvolutionGradient),
      Backward("max_pool2d_with_indices_backward(Tensor grad_output, Tensor "
               "self, int[] kernel_size, int[] stride, int[] padding, int[] "
               "dilation, bool ceil_mode, Index indices)",
               OfRank<4, LowerMaxPoolGradient>),
      Backward("avg_pool2d_backward(Tensor grad_output, Tensor self, int[] "
               "kernel_size, int[] stride, int[] padding, bool ceil_mode, bool "
               "count_include_pad, int? divisor_override)",
               OfRank<4, LowerAdjoint<LowerAveragePool>>),
      Backward("avg_pool3d_backward(Tensor grad_output, Tensor self, int[] "
               "kernel_size, int[] stride, int[] padding, bool ceil_mode, bool "
               "count_include_pad, int? divisor_override)",
               OfRank<5, LowerAdjoint<LowerAveragePool>>),
      Backward("_adaptive_avg_pool2d_backward(Tensor grad_output, Tensor self)",
               OfRank<4, LowerAdjoint<LowerAdaptivePool>>),
  };
  // The result follows the layout of any operand.
  for (Definition& op : ops) op.properties |= kAnyLayout;
  std::ranges::move(ResamplingOps(), std::back_inserter(ops));
  return ops;
}

}  // namespace misfold::aten
