// Ops that read and write elements at indices.

#include "dialects/aten/ops/families.h"
#include "ops/kit/indices.h"

namespace misfold::aten {

Lowered WrittenAt(Value x, Value places, Value updates, absl::string_view op) {
  const Value spread = updates.BroadcastTo(places.dims());
  if (!spread || places.count() == 0) return spread ? x : spread;
  // Sums of 16-bit floats may round after each term, and bool adds as `or`.
  if (x.type() == DType::kPred && !op.empty())
    op = op == "add" || op == "maximum" ? "or" : "and";
  MISFOLD_ASSIGN_OR_RETURN(
      const Value written,
      kit::ScatteredElements(x.Reshaped({x.count()}),
                             places.Reshaped({places.count()}),
                             spread.Reshaped({places.count()}), 0, op));
  return written.Reshaped(x.dims());
}

namespace {

// x[i, :, j]. The indices' axes come first unless the indices are neighbours.
Lowered Indexed(const Call& call, Value x) {
  const std::vector<Value> list = call.List();
  MISFOLD_REQUIRE(std::ssize(list) <= x.rank() && !list.empty(),
                  "it needs at most one index for each axis");
  Ints axes;
  Ints common;
  for (int64_t d = 0; d < std::ssize(list); ++d) {
    if (!list[d]) continue;
    if (list[d].type() == DType::kPred)
      return Unsupported("a mask makes its sizes depend on the data");
    MISFOLD_REQUIRE(x.size(d) > 0, "it indexes an empty axis");
    axes.push_back(d);
    common = list[d].CommonDims(common);
  }
  std::vector<Value> columns;
  for (int64_t d : axes) {
    const Value checked = kit::CheckedIndices(list[d], x.size(d));
    columns.push_back(
        checked.BroadcastTo(common).Reshaped(Concat(common, {1})));
  }
  MISFOLD_REQUIRE(!columns.empty(), "it needs an index");
  const Value coordinates = Joined(columns, std::ssize(common));
  if (!coordinates) return coordinates;
  MISFOLD_ASSIGN_OR_RETURN(
      Value picked,
      kit::GatheredSlices(x.Transposed(Concat(axes, OtherAxes(x.rank(), axes))),
                          coordinates, 0));
  for (int64_t d = 0;
       axes.back() - axes[0] + 1 == std::ssize(axes) && d < axes[0]; ++d)
    picked = kit::WithAxisMoved(picked, std::ssize(common) + d, d);
  return picked;
}

Lowered LowerIndexPut(const Call& call) {
  const Value x = call[0];
  Value values = call[2];
  MISFOLD_REQUIRE(values.type() == x.type(),
                  "values must have the type of self");
  if (const std::vector<Value> list = call.List();
      list.size() == 1 && list[0] && list[0].type() == DType::kPred &&
      values.count() == 1) {
    MISFOLD_REQUIRE(
        list[0].rank() <= x.rank() &&
            list[0].dims() == Take(x.dims(), Sequence(list[0].rank())),
        "its mask does not suit self");
    const Value mask = list[0].Reshaped(
        Concat(list[0].dims(), Ints(x.rank() - list[0].rank(), 1)));
    return mask.Choose(
        call.Flag("accumulate") ? x + values.Reshaped({}) : values.Reshaped({}),
        x);
  }
  MISFOLD_ASSIGN_OR_RETURN(const Value places, Indexed(call, OffsetsOf(x)));
  return WrittenAt(x, places, values, call.Flag("accumulate") ? "add" : "");
}

// One index for an axis, and now and then one for the next.
Argument SomeIndexList(CallRecipe& r, Ints& picked) {
  const int64_t axis = r.Axis();
  const int64_t count =
      r.random().Between(1, std::max<int64_t>(r.dims()[axis], 1));
  Arguments list(axis);
  picked = r.dims();
  picked[axis] = count;
  list.push_back(r.Index({count}, r.dims()[axis], r.Percent(30)));
  if (axis + 1 < r.rank() && r.Percent(25)) {
    list.push_back(r.Index({count}, r.dims()[axis + 1], r.Percent(30)));
    picked.erase(picked.begin() + axis + 1);
  }
  return Argument::List(std::move(list));
}

NodeId GenerateIndex(CallRecipe& r) {
  Ints picked;
  return r.rank() == 0 ? kNoNode
                       : r.Make({{"indices", SomeIndexList(r, picked)}});
}

NodeId GenerateIndexPut(CallRecipe& r) {
  if (r.rank() == 0) return kNoNode;
  if (r.Percent(20))
    return r.Make({{"indices", Argument::List({Argument::Of(r.draft().Operand(
                                   r.shape().WithType(DType::kPred)))})},
                   {"values", r.Tensor({})}});
  Ints picked;
  Argument list = SomeIndexList(r, picked);
  return r.Make(
      {{"indices", std::move(list)}, {"values", r.Broadcasting(picked)}});
}

// The slices of `x` along `dim` that the vector `index` names.
Lowered SlicesAt(const Call& call, Value x, bool from_end = false) {
  const Value index = call.Get("index");
  const int64_t dim = call.Int("dim");
  MISFOLD_REQUIRE(index.rank() <= 1 && x.rank() > 0 && x.size(dim) > 0,
                  "it needs an axis, and a vector of indices");
  return x.Taken(
      dim, kit::CheckedIndices(AtLeastVector(index), x.size(dim), from_end));
}

Lowered WrittenSlices(const Call& call, Value source, absl::string_view op) {
  MISFOLD_ASSIGN_OR_RETURN(const Value places,
                           SlicesAt(call, OffsetsOf(call[0])));
  MISFOLD_REQUIRE(source.shape() == Shape(call.type(), places.dims()),
                  "source does not suit self and index");
  return WrittenAt(call[0], places, source, op);
}

Lowered LowerIndexAdd(const Call& call) {
  MISFOLD_ASSIGN_OR_RETURN(const Value alpha,
                           call.Checked(call.Scalar("alpha"), call.type()));
  MISFOLD_REQUIRE(call.Real("alpha") == 1 ||
                      (call.type() != DType::kPred &&
                       (IsFloat(call.type()) ||
                        call.Scalar("alpha").kind == Argument::Kind::kInt)),
                  "alpha does not suit its type");
  return WrittenSlices(
      call, call.Real("alpha") == 1 ? call[3] : call[3] * alpha, "add");
}

Lowered LowerIndexFill(const Call& call) {
  MISFOLD_ASSIGN_OR_RETURN(
      const Value places,
      SlicesAt(call, OffsetsOf(call[0]), /*from_end=*/true));
  MISFOLD_ASSIGN_OR_RETURN(const Value value,
                           call.Checked(call.Scalar("value"), call.type()));
  return WrittenAt(call[0], places, value, "");
}

NodeId GenerateSlicesAt(CallRecipe& r) {
  if (r.rank() == 0) return kNoNode;
  const int64_t axis = r.Axis();
  Ints sizes = r.dims();
  sizes[axis] = r.random().Between(1, 3);
  return r.Make({{"dim", r.Dim(axis)},
                 {"index", r.Index({sizes[axis]}, r.dims()[axis])},
                 {"source", r.Tensor(sizes)}});
}

Lowered ElementsAt(const Call& call, Value x) {
  const Value index = call.Get("index");
  MISFOLD_REQUIRE(x.rank() > 0 && x.count() > 0 && index.type() == DType::kS64,
                  "it needs an axis, and indices of int64");
  const Value checked =
      kit::CheckedIndices(index, x.size(call.Int("dim")), /*from_end=*/false);
  return kit::GatheredElements(x, checked, call.Int("dim"));
}

Lowered ScatteredBy(const Call& call, Value start, absl::string_view op) {
  MISFOLD_ASSIGN_OR_RETURN(const Value places,
                           ElementsAt(call, OffsetsOf(call[0])));
  Value source = call.Given(3);
  if (!source) {
    MISFOLD_ASSIGN_OR_RETURN(source,
                             call.Checked(call.Scalar("src"), call.type()));
    return WrittenAt(start, places, source, op);
  }
  MISFOLD_REQUIRE(
      source.rank() == places.rank() && source.type() == call.type(),
      "src does not suit self and index");
  for (int d = 0; d < places.rank(); ++d)
    source = source.Sliced(d, 0, places.size(d));
  return WrittenAt(start, places, source, op);
}

Lowered LowerScatter(const Call& call) {
  const absl::string_view op = call.Choice("reduce");
  return ScatteredBy(call, call[0], op == "None" ? "" : op);
}

Lowered LowerScatterMean(const Call& call) {
  if (!IsFloat(call.type()))
    return Unsupported("misfold has its mean only for floats");
  const Value x = call[0];
  MISFOLD_ASSIGN_OR_RETURN(const Value places, ElementsAt(call, OffsetsOf(x)));
  Value start = x;
  Value counts = x.Scalar(1).BroadcastTo(x.dims());
  if (!call.Flag("include_self")) {
    MISFOLD_ASSIGN_OR_RETURN(start, WrittenAt(x, places, x.Scalar(0), ""));
    MISFOLD_ASSIGN_OR_RETURN(counts,
                             WrittenAt(counts, places, x.Scalar(0), ""));
  }
  MISFOLD_ASSIGN_OR_RETURN(const Value sums, ScatteredBy(call, start, "add"));
  MISFOLD_ASSIGN_OR_RETURN(counts,
                           WrittenAt(counts, places, x.Scalar(1), "add"));
  return sums / counts;
}

Lowered LowerScatterReduce(const Call& call) {
  if (call.Choice("reduce") == "mean") return LowerScatterMean(call);
  constexpr std::array<absl::string_view, 4> kNames = {"sum", "prod", "amax",
                                                       "amin"};
  constexpr std::array<absl::string_view, 4> kOps = {"add", "multiply",
                                                     "maximum", "minimum"};
  const absl::string_view op =
      kOps[absl::c_find(kNames, call.Choice("reduce")) - kNames.begin()];
  if (call.Flag("include_self")) return ScatteredBy(call, call[0], op);
  MISFOLD_REQUIRE(call.type() != DType::kPred, "it does not take bool");
  MISFOLD_ASSIGN_OR_RETURN(const Value places,
                           ElementsAt(call, OffsetsOf(call[0])));
  const Value identity = places.Literal(Tensor::Filled(
      Shape(call.type()), places.ops().Find(op)->identity(call.type())));
  MISFOLD_ASSIGN_OR_RETURN(const Value cleared,
                           WrittenAt(call[0], places, identity, ""));
  return ScatteredBy(call, cleared, op);
}

NodeId GenerateElementsAt(CallRecipe& r) {
  if (r.rank() == 0) return kNoNode;
  const int64_t axis = r.Axis();
  Ints sizes = r.dims();
  sizes[axis] = r.random().Pick({1, 1, 2, 3});
  return r.Make({{"dim", r.Dim(axis)},
                 {"index", r.Index(sizes, r.dims()[axis])},
                 {"src", r.Percent(35) ? r.Number() : r.Tensor(sizes)}});
}

Lowered LowerEmbedding(const Call& call) {
  MISFOLD_REQUIRE(call[0].rank() == 2 && call[0].size(0) > 0,
                  "weight must be a matrix");
  return call[0].Taken(
      0, kit::CheckedIndices(call[1], call[0].size(0), /*from_end=*/false));
}

Lowered LowerEmbeddingGradient(const Call& call) {
  if (call.Flag("scale_grad_by_freq"))
    return Unsupported("misfold lacks scale_grad_by_freq");
  const Value dy = call[0];
  const Shape table(dy.type(),
                    {call.Int("num_weights"), dy.size(dy.rank() - 1)});
  MISFOLD_RETURN_IF_ERROR(CheckShape(table));
  const Value rows = kit::WithNewAxes(call[1], {call[1].rank()});
  return kit::ScatteredSlices(
      dy.Scalar(0).BroadcastTo(table.dims), rows,
      (rows == static_cast<double>(call.Int("padding_idx")))
          .Choose(dy.Scalar(0), dy),
      "add");
}

NodeId GenerateEmbedding(CallRecipe& r) {
  if (r.rank() != 2) return kNoNode;
  return r.Make({{"indices", r.Index({r.Extent()}, r.dims()[0])},
                 {"padding_idx", Argument::Int(r.random().Between(-1, 0))}});
}

Lowered LowerTake(const Call& call) {
  MISFOLD_REQUIRE(call[0].count() > 0 && call[1].type() == DType::kS64,
                  "it needs elements, and indices of int64");
  const Value checked = kit::CheckedIndices(call[1], call[0].count());
  return call[0].Reshaped({call[0].count()}).Taken(0, checked);
}

Lowered LowerPut(const Call& call) {
  MISFOLD_REQUIRE(call[0].count() > 0 && call[1].type() == DType::kS64,
                  "it needs elements, and indices of int64");
  return WrittenAt(call[0], call[1], call[2].Reshaped(call[1].dims()),
                   call.Flag("accumulate") ? "add" : "");
}

NodeId GenerateFlatIndices(CallRecipe& r) {
  const Ints sizes = {r.Extent()};
  return r.Make(
      {{"index", r.Index(sizes, r.shape().element_count(), r.Percent(30))},
       {"source", r.Tensor(sizes)}});
}

}  // namespace

Definitions IndexingOps() {
  constexpr int kWrites = kHasInPlace | kMayStop;
  return {
      Moving(
          "index(Tensor self, Index[] indices)",
          [](const Call& c) { return Indexed(c, c[0]); }, 3, GenerateIndex,
          kAtenOnly, kMayStop | kAnyLayout, "_unsafe_index"),
      Moving("index_put(Tensor self, Index[] indices, Tensor values, bool "
             "accumulate=False)",
             LowerIndexPut, 5, GenerateIndexPut, kAtenOnly, kWrites,
             "_unsafe_index_put"),
      Moving(
          "index_select(Tensor self, dim dim, Index index)",
          [](const Call& c) { return SlicesAt(c, c[0]); }, 2, GenerateSlicesAt,
          "torch.", kMayStop),
      Moving("index_add(Tensor self, dim dim, Index index, Tensor source, *, "
             "Scalar alpha=1)",
             LowerIndexAdd, 2, GenerateSlicesAt, "torch.", kWrites),
      Moving(
          "index_copy(Tensor self, dim dim, Index index, Tensor source)",
          [](const Call& c) { return WrittenSlices(c, c[3], ""); }, 1,
          GenerateSlicesAt, "torch.", kWrites),
      Moving("index_fill(Tensor self, dim dim, Index index, Scalar value)",
             LowerIndexFill, 1, GenerateSlicesAt, "torch.", kWrites),
      Moving(
          "gather(Tensor self, dim dim, Index index)",
          [](const Call& c) { return ElementsAt(c, c[0]); }, 2,
          GenerateElementsAt, "torch.", kMayStop),
      Moving("scatter(Tensor self, dim dim, Index index, Operand src, *, "
             "add|multiply? reduce=None)",
             LowerScatter, 4, GenerateElementsAt, "torch.", kWrites),
      Moving(
          "scatter_add(Tensor self, dim dim, Index index, Tensor src)",
          [](const Call& c) { return ScatteredBy(c, c[0], "add"); }, 1,
          GenerateElementsAt, "torch.", kWrites),
      Moving("scatter_reduce(Tensor self, dim dim, Index index, Tensor src, "
             "sum|prod|amax|amin|mean reduce, *, bool include_self=True)",
             LowerScatterReduce, 2, GenerateElementsAt, "torch.", kWrites),
      Moving("embedding(Tensor weight, Index indices, int padding_idx=-1, bool "
             "scale_grad_by_freq=False, bool sparse=False)",
             LowerEmbedding, 1, GenerateEmbedding, "torch.", kMayStop),
      Backward("embedding_dense_backward(Tensor grad_output, Index indices, "
               "int num_weights, int padding_idx, bool scale_grad_by_freq)",
               LowerEmbeddingGradient, kMayStop),
      Moving("take(Tensor self, Index index)", LowerTake, 1,
             GenerateFlatIndices, "torch.", kMayStop),
      Moving(
          "put(Tensor self, Index index, Tensor source, bool accumulate=False)",
          LowerPut, 1, GenerateFlatIndices, "torch.", kWrites),
  };
}

}  // namespace misfold::aten
