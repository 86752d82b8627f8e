// LiteRT's slices, and its ops that read or write by index.

#include "dialects/mlir/tfl/definition.h"
#include "ops/kit/axes.h"
#include "ops/kit/indices.h"

namespace misfold::tfl {
namespace {

// A size of -1 reaches to the end.
Lowered LowerSlice(const Site& in) {
  const Ints& begin = in.List("begin");
  Ints limit = in.List("size");
  MISFOLD_RETURN_IF_ERROR(RequireEntries("begin", begin, in[0].rank()));
  MISFOLD_RETURN_IF_ERROR(RequireEntries("size", limit, in[0].rank()));
  for (int d = 0; d < in[0].rank(); ++d)
    limit[d] = limit[d] == -1 ? in[0].size(d) : begin[d] + limit[d];
  return in[0].Core("slice", {},
                    {.attributes = {begin, limit, Ints(in[0].rank(), 1)}});
}

void RefitSlice(Node& node, OperandShapes in) {
  kit::FitBox(in[0]->dims, FieldOf(node, "begin"), FieldOf(node, "size"));
}

NodeId GenerateSlice(Recipe& r) {
  Ints size = r.dims();
  Ints begin(r.rank(), 0);
  for (int d = 0; d < r.rank(); ++d) {
    if (size[d] == 0 || !r.draft().IsBusy(d, r.rank())) continue;
    begin[d] = r.Percent(35) ? 0 : r.random().Below(size[d]);
    size[d] = r.Percent(20) ? -1 : r.random().Between(1, size[d] - begin[d]);
  }
  return r.rank() == 0 ? kNoNode
                       : r.Set("begin", begin).Set("size", size).Add();
}

absl::StatusOr<std::vector<Value>> ScalarsOf(Value starts, int rank) {
  MISFOLD_REQUIRE(starts.dims() == Ints{rank},
                  "it needs a start for each axis");
  std::vector<Value> scalars;
  scalars.reserve(rank);
  for (int d = 0; d < rank; ++d)
    scalars.push_back(starts.Sliced(0, d, d + 1).Reshaped({}));
  return scalars;
}

Lowered LowerDynamicSlice(const Site& in) {
  MISFOLD_ASSIGN_OR_RETURN(const std::vector<Value> starts,
                           ScalarsOf(in[1], in[0].rank()));
  const Ints& size = in.List("size");
  if (Has(size, -1)) return Unsupported("its size depends on its start");
  Value slice = in[0].Core("dynamic-slice", starts, {.attributes = {size}});
  for (int d = 0; d < in[0].rank() && slice; ++d)
    slice = slice.OnlyWhere(
        (starts[d] >= 0) &
        (starts[d] <= static_cast<double>(in[0].size(d) - size[d])));
  return slice;
}

Lowered LowerUpdate(const Site& in) {
  MISFOLD_ASSIGN_OR_RETURN(std::vector<Value> operands,
                           ScalarsOf(in[2], in[0].rank()));
  operands.insert(operands.begin(), in[1]);
  return in[0].Core("dynamic-update-slice", operands);
}

NodeId GenerateUpdate(Recipe& r) {
  if (r.rank() == 0 || r.shape().element_count() == 0) return kNoNode;
  Shape update = r.shape();
  for (int64_t& size : update.dims) size = r.random().Between(1, size);
  return r.Add({r.x(), r.Partner(update),
                r.draft().Indices(Shape(DType::kS32, {r.rank()}), 2)});
}

// As Python's x[a:b:c, ..., None, k]. Each mask has a bit for each entry.
Lowered LowerStridedSlice(const Site& in) {
  const Ints& begin = in.List("begin");
  const int count = static_cast<int>(begin.size());
  MISFOLD_REQUIRE(count < 32, "it has too many entries");
  MISFOLD_RETURN_IF_ERROR(RequireEntries("end", in.List("end"), count));
  MISFOLD_RETURN_IF_ERROR(RequireEntries("strides", in.List("strides"), count));
  Value x = in[0];
  int axis = 0;
  for (int i = 0; i < count && x; ++i) {
    const auto has = [&](absl::string_view mask) {
      return (in.Int(mask) >> i & 1) != 0;
    };
    if (has("ellipsis_mask")) {
      int later = 0;
      for (int k = i + 1; k < count; ++k)
        later += static_cast<int>(~in.Int("new_axis_mask") >> k & 1);
      axis = std::max(axis, x.rank() - later);
      continue;
    }
    if (has("new_axis_mask")) {
      x = kit::WithNewAxes(x, {axis++});
      continue;
    }
    const int64_t step = in.List("strides")[i];
    const int64_t size = x.size(axis);
    MISFOLD_REQUIRE(axis < x.rank() && step != 0,
                    "it has too many entries, or a stride of 0");
    const int64_t first = has("begin_mask") ? (step > 0 ? 0 : size) : begin[i];
    if (has("shrink_axis_mask")) {
      const int64_t index = first < 0 ? first + size : first;
      MISFOLD_REQUIRE(step > 0,
                      "an axis that is dropped needs a positive stride");
      x = kit::WithoutAxes(x.Sliced(axis, index, index + 1), {axis});
      continue;
    }
    const int64_t end =
        has("end_mask") ? (step > 0 ? size : -size - 1) : in.List("end")[i];
    // Going down from before the first element gives none.
    x = step < 0 && first < -size
            ? x.Sliced(axis, 0, 0)
            : kit::SlicedAsInPython(x, axis, first, end, step);
    ++axis;
  }
  return x;
}

NodeId GenerateStridedSlice(Recipe& r) {
  if (r.rank() == 0) return kNoNode;
  Ints begin(r.rank(), 0);
  Ints end = r.dims();
  Ints strides(r.rank(), 1);
  std::array<int64_t, 3> masks = {};
  for (int d = 0; d < r.rank(); ++d) {
    const int64_t size = r.dims()[d];
    if (size == 0 || !r.draft().IsBusy(d, r.rank())) continue;
    begin[d] = r.random().Below(size);
    end[d] = r.random().Between(begin[d] + 1, size);
    strides[d] = r.draft().Step();
    if (r.Percent(25)) {
      std::tie(begin[d], end[d]) = std::pair(end[d] - 1, begin[d] - size - 1);
      strides[d] = -strides[d];
    }
    if (r.Percent(20)) begin[d] -= size;
    for (int64_t& mask : masks) mask |= r.Percent(15) ? int64_t{1} << d : 0;
  }
  return r.Set("begin", begin)
      .Set("end", end)
      .Set("strides", strides)
      .Set("begin_mask", {masks[0]})
      .Set("end_mask", {masks[1]})
      .Set("shrink_axis_mask", {masks[2]})
      .Add();
}

// The first `batch_dims` axes of the array and the indices run together.
Lowered LowerGather(const Site& in) {
  MISFOLD_ASSIGN_OR_RETURN(const int64_t axis, AxisBelow(in, in[0].rank()));
  const Value indices =
      kit::CheckedIndices(in[1], in[0].size(axis), /*from_end=*/false);
  const int64_t batch = in.Int("batch_dims");
  if (batch == 0) return in[0].Taken(axis, indices);
  MISFOLD_REQUIRE(batch > 0 && batch <= std::min<int64_t>(axis, in[1].rank()),
                  "batch_dims must not lie beyond the axis");
  MISFOLD_ASSIGN_OR_RETURN(
      Value result,
      kit::GatheredSlices(kit::WithAxisMoved(in[0], axis, batch),
                          indices.Reshaped(Concat(in[1].dims(), {1})), batch));
  for (int64_t d = 0; d < axis - batch; ++d)
    result = kit::WithAxisMoved(result, in[1].rank() + d, batch + d);
  return result;
}

NodeId GenerateGather(Recipe& r) {
  if (r.rank() == 0) return kNoNode;
  const int axis = r.Axis();
  const int64_t batch = axis > 0 && r.Percent(20) ? 1 : 0;
  const Ints dims = Concat(Take(r.dims(), Sequence(batch)),
                           r.draft().Dims(r.random().Pick({0, 1, 1, 2})));
  return r.Set("axis", {axis})
      .Set("batch_dims", {batch})
      .Add({r.x(), r.Indices(Shape(DType::kS32, dims), {r.dims()[axis]}, 0,
                             /*in_order=*/r.Percent(30))});
}

Value FromStart(Value indices) { return indices.OnlyWhere(indices >= 0); }

NodeId GenerateGatherNd(Recipe& r) {
  if (r.rank() == 0) return kNoNode;
  const int64_t depth = r.random().Between(1, r.rank());
  const Shape shape(DType::kS32, {r.draft().Extent(), depth});
  return r.Add({r.x(), r.Indices(shape, Take(r.dims(), Sequence(depth)), 0,
                                 /*in_order=*/r.Percent(30))});
}

Lowered LowerScatterNd(const Site& in) {
  return kit::ScatteredSlices(in[1].Scalar(0).BroadcastTo(in.node().shape.dims),
                              FromStart(in[0]), in[1],
                              in[1].type() == DType::kPred ? "or" : "add");
}

Lowered LowerOneHot(const Site& in) {
  const int rank = in[0].rank() + 1;
  MISFOLD_ASSIGN_OR_RETURN(const int64_t axis, AxisBelow(in, rank));
  const Value places = in[0].Iota(in.Int("depth")).As(in[0].type());
  return (kit::WithNewAxes(in[0], {axis}) == places.Along(axis, rank))
      .Choose(in[1].Reshaped({}), in[2].Reshaped({}));
}

// The length is that of the declared result.
Lowered LowerRange(const Site& in) {
  MISFOLD_REQUIRE(in.node().shape.rank() == 1, "its result must be a vector");
  return in[0].Reshaped({}) +
         in[0].Iota(in.node().shape.dims[0]).As(in[0].type()) *
             in[2].Reshaped({});
}

}  // namespace

Definitions IndexingOps() {
  using enum Scaling;
  const auto list = [](int position, absl::string_view name, int64_t neutral) {
    return kit::AsInput(position, kit::ListOf(name, FieldKind::kAmount,
                                              kit::Entries::kNone, neutral));
  };
  const AttributeSchema size = PerAxis(2, "size", 0, FieldKind::kSize);
  return {
      {.name = "tfl.slice",
       .types = kAnyData,
       .fields = {PerAxis(1, "begin"), size},
       .lower = LowerSlice,
       .generate = GenerateSlice,
       .weight = 10,
       .scaling = kShared,
       .has_int16 = true,
       .refit = RefitSlice},
      {"tfl.slice.dynamic", kAnyData, {2}, {size}, LowerDynamicSlice},
      {"tfl.strided_slice",
       kAnyData,
       {1},
       {list(1, "begin", 0), list(2, "end", 0), list(3, "strides", 1),
        Number("begin_mask"), Number("end_mask"), kit::Label("ellipsis_mask"),
        kit::Label("new_axis_mask"), Number("shrink_axis_mask"),
        kit::FixedFlag("offset", "0")},
       LowerStridedSlice,
       GenerateStridedSlice,
       10,
       kShared},
      {"tfl.dynamic_update_slice",
       kAnyData,
       {3},
       {},
       LowerUpdate,
       GenerateUpdate,
       3},
      {"tfl.gather",
       kAnyData,
       {2},
       {kit::OneAxis(0), Number("batch_dims")},
       LowerGather,
       GenerateGather,
       5,
       kShared},
      {"tfl.gather_nd",
       kAnyData,
       {2},
       {},
       [](const Site& in) {
         return kit::GatheredSlices(in[0], FromStart(in[1]), 0);
       },
       GenerateGatherNd,
       3},
      {"tfl.embedding_lookup",
       kIntegerTypes,
       {2},
       {},
       [](const Site& in) -> Lowered {
         return in[1].Taken(0, kit::CheckedIndices(in[0], in[1].size(0),
                                                   /*from_end=*/false));
       }},
      {.name = "tfl.scatter_nd",
       .types = kIntegerTypes,
       .operands = {2},
       .lower = LowerScatterNd,
       .shape_operand = 2},
      {"tfl.one_hot",
       kIntegerTypes,
       {3},
       {kit::AsInput(1, kit::Label("depth")),
        {.name = "axis", .kind = FieldKind::kAxes, .axes_of = kResult}},
       LowerOneHot},
      {"tfl.range", kWideNumbers, {3}, {}, LowerRange},
  };
}

}  // namespace misfold::tfl
