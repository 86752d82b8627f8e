#include "ops/convolution.h"

#include "ops/families.h"
#include "ops/product.h"
#include "ops/window.h"
#include "value/contraction.h"

namespace misfold {
namespace {

Ints Spatial(const Ints& ordered) {
  return {ordered.begin() + kFirstSpatialAxis, ordered.end()};
}

absl::StatusOr<Shape> InferConvolution(const Node& node, OperandShapes in) {
  MISFOLD_ASSIGN_OR_RETURN(const DType type, ProductType(node, in));
  const int rank = in[0]->rank();
  MISFOLD_REQUIRE(rank >= kFirstSpatialAxis && in[1]->rank() == rank,
                  "input and kernel must have the same rank, at least 2");
  MISFOLD_REQUIRE(rank <= kFirstSpatialAxis + 10,
                  "dim_labels can name only 10 spatial dimensions");
  for (int f : {kInputAxes, kKernelAxes, kOutputAxes}) {
    MISFOLD_RETURN_IF_ERROR(
        RequireEntries("dim_labels", node.attributes[f], rank));
    MISFOLD_RETURN_IF_ERROR(
        RequireAxes("dim_labels", node.attributes[f], rank));
  }
  const Ints input = Take(in[0]->dims, node.attributes[kInputAxes]);
  const Ints kernel = Take(in[1]->dims, node.attributes[kKernelAxes]);
  const int64_t feature_groups = node.attribute(kFeatureGroups);
  const int64_t batch_groups = node.attribute(kBatchGroups);
  MISFOLD_REQUIRE(feature_groups >= 1 && batch_groups >= 1 &&
                      (feature_groups == 1 || batch_groups == 1),
                  "group counts must be positive, and one of them 1");
  MISFOLD_REQUIRE(input[1] == kernel[1] * feature_groups, "the input has ",
                  input[1], " features, and the kernel takes ",
                  kernel[1] * feature_groups);
  MISFOLD_REQUIRE(input[0] % batch_groups == 0,
                  "batch_group_count must divide the batch");
  MISFOLD_REQUIRE(kernel[0] % (feature_groups * batch_groups) == 0,
                  "the group count must divide the output features");
  MISFOLD_ASSIGN_OR_RETURN(const Ints places,
                           WindowPlaces(node.attributes, Spatial(input)));
  MISFOLD_REQUIRE(node.attributes[kWindowSize] == Spatial(kernel),
                  "the window's size is not the kernel's");
  return Shape(type, Take(Concat({input[0] / batch_groups, kernel[0]}, places),
                          InversePermutation(node.attributes[kOutputAxes])));
}

bool IsAllFinite(const Tensor& tensor) {
  for (int64_t i = 0; i < tensor.size(); ++i) {
    if (!std::isfinite(tensor.At(i).number(tensor.type()))) return false;
  }
  return true;
}

// Gathers each window into a row, and contracts the rows with the kernel.
absl::StatusOr<Tensor> EvaluateConvolution(const Node& node, Operands in,
                                           Evaluator& evaluator) {
  if (node.shape.element_count() == 0) return Tensor(node.shape);
  const DType type = node.shape.type;
  const Numerics numerics = evaluator.numerics();
  const Tensor input = Converted(*in[0], type, numerics);
  const Ints& kernel_axes = node.attributes[kKernelAxes];
  const Tensor kernel = Transposed(
      Converted(*in[1], type, numerics),
      Concat(Concat({kernel_axes[0]}, Spatial(kernel_axes)), {kernel_axes[1]}));
  const Ints input_dims = Take(input.dims(), node.attributes[kInputAxes]);
  const Ints input_strides =
      Take(Strides(input.dims()), node.attributes[kInputAxes]);
  const Ints output_dims = Take(node.shape.dims, node.attributes[kOutputAxes]);
  const Ints output_strides =
      Take(Strides(node.shape.dims), node.attributes[kOutputAxes]);
  const Ints places = Spatial(output_dims);
  const int64_t groups =
      node.attribute(kFeatureGroups) * node.attribute(kBatchGroups);
  const int64_t features = kernel.dims().back();
  const ContractionSize size = {.rows = Product(places),
                                .columns = output_dims[1] / groups,
                                .depth = kernel.size() / kernel.dims()[0]};
  MISFOLD_RETURN_IF_ERROR(
      evaluator.Spend(node.shape.element_count() * size.depth));

  // The rows are contracted in blocks, which bounds the memory that they take.
  constexpr int64_t kBlockElements = 1 << 18;
  const int64_t block = std::clamp<int64_t>(
      kBlockElements / std::max<int64_t>(size.depth, 1), 1, size.rows);
  Tensor zero = Tensor::ForCopiesOf(Shape(type), {&input});
  zero.Set(0, Element::Of(type, 0));
  if (evaluator.padding_marks() != 0 && !IsAllFinite(kernel))
    zero = zero.Clone(evaluator.padding_marks());
  Tensor rows = Tensor::ForCopiesOf(Shape(type, {block, size.depth}), {&zero});
  Tensor sums =
      ForContraction(numerics, Shape(type, Concat(places, {size.columns})),
                     size.depth, input, kernel);
  Tensor result = Tensor::ForCopiesOf(node.shape, {&sums});
  for (int64_t batch = 0; batch < output_dims[0]; ++batch) {
    for (int64_t group = 0; group < groups; ++group) {
      const int64_t group_stride = node.attribute(kBatchGroups) > 1
                                       ? output_dims[0] * input_strides[0]
                                       : features * input_strides[1];
      const int64_t base = batch * input_strides[0] + group * group_stride;
      const auto visit = [&](int64_t place, absl::Span<const int64_t> offsets) {
        const int64_t row = place % block;
        int64_t cell = row * size.depth;
        for (int64_t offset : offsets) {
          if (offset == kOnPadding) {
            CopyRun(features, zero, 0, 0, rows, cell);
          } else {
            CopyRun(features, input, base + offset, input_strides[1], rows,
                    cell);
          }
          cell += features;
        }
        if (row + 1 < block && place + 1 < size.rows) return;
        evaluator.Contract({row + 1, size.columns, size.depth}, {rows, 0},
                           {kernel, group * size.columns * size.depth}, sums,
                           (place - row) * size.columns);
      };
      MISFOLD_RETURN_IF_ERROR(
          ForEachWindow(node.attributes, Spatial(input_dims),
                        Spatial(input_strides), places, evaluator, visit));
      WriteStrided(
          sums,
          batch * output_strides[0] + group * size.columns * output_strides[1],
          Concat(Spatial(output_strides), {output_strides[1]}), result);
    }
  }
  return result;
}

int64_t SomeDivisor(Random& random, int64_t size) {
  const int64_t divisor = random.Percent(50) ? size : random.Between(2, 3);
  return divisor > 0 && size % divisor == 0 ? divisor : 1;
}

NodeId GenerateConvolution(const Op& op, Draft& draft, NodeId x) {
  Random& random = draft.random();
  const Shape shape = draft.shape(x);
  const int rank = shape.rank();
  if (rank < kFirstSpatialAxis ||
      (rank == kFirstSpatialAxis && draft.Percent(75)))
    return kNoNode;
  Ints axes = draft.Permutation(rank);
  if (draft.Percent(75))
    std::iter_swap(absl::c_find(axes, draft.FocusAxis(rank)), axes.end() - 1);
  const Ints ordered = Take(shape.dims, axes);
  const int64_t feature_groups =
      draft.Percent(20) ? SomeDivisor(random, ordered[1]) : 1;
  const int64_t batch_groups = feature_groups == 1 && draft.Percent(12)
                                   ? SomeDivisor(random, ordered[0])
                                   : 1;
  const bool x_is_kernel =
      feature_groups * batch_groups == 1 && draft.Percent(20);

  Attributes fields = NeutralWindow(rank - kFirstSpatialAxis);
  Ints other =
      x_is_kernel
          ? Ints{draft.Extent(), ordered[1]}
          : Ints{random.Pick({1, 1, 2, 3}) * feature_groups * batch_groups,
                 ordered[1] / feature_groups};
  for (int d = 0; d < rank - kFirstSpatialAxis; ++d) {
    const int64_t own = ordered[kFirstSpatialAxis + d];
    const int64_t input_size =
        x_is_kernel ? std::max<int64_t>(own + random.Between(-1, 2), 1) : own;
    if (draft.IsBusy(static_cast<int>(axes[kFirstSpatialAxis + d]), rank))
      GenerateWindowAxis(draft, d, input_size, /*dilate=*/true, fields);
    if (x_is_kernel) fields[kWindowSize][d] = own;
    fields[kWindowReversal][d] = draft.Percent(12) ? 1 : 0;
    other.push_back(x_is_kernel ? input_size : fields[kWindowSize][d]);
  }
  const Ints other_axes = draft.Permutation(rank);
  const NodeId other_operand = draft.Operand(
      Shape(shape.type, Take(other, InversePermutation(other_axes))));
  fields.insert(fields.end(),
                {x_is_kernel ? other_axes : axes,
                 x_is_kernel ? axes : other_axes,
                 draft.Percent(50) ? axes : draft.Permutation(rank),
                 {feature_groups},
                 {batch_groups}});
  return draft.Add(
      op, x_is_kernel ? NodeIds{other_operand, x} : NodeIds{x, other_operand},
      {.attributes = std::move(fields),
       .shape = GenerateProductType(draft, shape.type)});
}

void LinkConvolution(const Node& node, OperandShapes /*in*/, AxisLinks& links) {
  const Ints& input = node.attributes[kInputAxes];
  const Ints& kernel = node.attributes[kKernelAxes];
  const Ints& output = node.attributes[kOutputAxes];
  const auto rank =
      static_cast<int>(std::min({input.size(), kernel.size(), output.size()}));
  if (rank < kFirstSpatialAxis) return;
  links.Link({0, input[0]}, {kResult, output[0]});
  links.Link({0, input[1]}, {1, kernel[1]});
  links.Link({1, kernel[0]}, {kResult, output[1]});
  for (int d = kFirstSpatialAxis; d < rank; ++d) {
    links.Link({0, input[d]}, {1, kernel[d]});
    links.Link({0, input[d]}, {kResult, output[d]});
    for (int f = 0; f < kWindowFieldCount; ++f)
      links.LinkEntry({0, input[d]}, f, d - kFirstSpatialAxis);
  }
}

// Resize the window to fit the kernel, and the group counts to fit the
// features.
void RefitConvolution(Node& node, OperandShapes in) {
  const Ints& input_axes = node.attributes[kInputAxes];
  const Ints& kernel_axes = node.attributes[kKernelAxes];
  if (input_axes.size() < kFirstSpatialAxis ||
      !AreDistinctAxes(input_axes, in[0]->rank()) ||
      kernel_axes.size() < kFirstSpatialAxis ||
      !AreDistinctAxes(kernel_axes, in[1]->rank())) {
    return;
  }
  const Ints kernel = Take(in[1]->dims, kernel_axes);
  node.attributes[kWindowSize] = Spatial(kernel);
  if (kernel[1] > 0 && node.attribute(kFeatureGroups) > 1)
    node.attributes[kFeatureGroups] = {in[0]->dims[input_axes[1]] / kernel[1]};
}

}  // namespace

void AddConvolutionOp(std::vector<Op>& ops) {
  std::vector<Field> fields = WindowFields(/*per_axis=*/false);
  fields[kWindowSize].kind = FieldKind::kSize;
  fields.insert(fields.end(), {AxesField("input dimensions", 0),
                               AxesField("kernel dimensions", 1),
                               AxesField("output dimensions", kResult),
                               {.name = "feature groups", .neutral = 1},
                               {.name = "batch groups", .neutral = 1}});
  ops.push_back(
      {.name = "convolution",
       .min_operands = 2,
       .max_operands = 2,
       .domain = kNumberTypes,
       .fields = std::move(fields),
       .spelling = {{"window", Syntax::kWindow, 0, true},
                    {"dim_labels", Syntax::kDimLabels, kInputAxes},
                    {"feature_group_count", Syntax::kInt, kFeatureGroups, true},
                    {"batch_group_count", Syntax::kInt, kBatchGroups, true}},
       .infer = InferConvolution,
       .evaluate = EvaluateConvolution,
       .generate = GenerateConvolution,
       .weight = 100,
       .link_axes = LinkConvolution,
       .refit = RefitConvolution,
       .rounding = Rounding::kUnlessExact});
}

}  // namespace misfold
