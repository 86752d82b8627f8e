// Ops whose result shares its operand's storage, and those that write such a
// part back.

#include "dialects/aten/ops/families.h"
#include "ops/kit/functions.h"

namespace misfold::aten {
namespace {

Definition View(absl::string_view signature, Lowered (*lower)(const Call&),
                int weight = 0, NodeId (*generate)(CallRecipe&) = nullptr,
                absl::string_view prefix = kMethod,
                absl::string_view synonyms = "") {
  return {
      signature, lower,    Promotion::kNone, kTorchTypes, kView | kAnyLayout,
      weight,    generate, prefix,           "",          synonyms};
}

// A view that keeps the order of the elements.
Definition Reshaping(absl::string_view signature, Lowered (*lower)(const Call&),
                     int weight = 0, NodeId (*generate)(CallRecipe&) = nullptr,
                     absl::string_view synonyms = "") {
  return {signature, lower,    Promotion::kNone, kTorchTypes, kView,
          weight,    generate, kMethod,          "",          synonyms};
}

Lowered LowerReshape(const Call& call) {
  return kit::ReshapedWithOpenSize(call[0], call.Integers("size"));
}

NodeId GenerateReshape(CallRecipe& r) {
  const NodeId earlier = r.draft().Existing([&](const Shape& other) {
    return other.element_count() == r.shape().element_count() &&
           other.dims != r.dims();
  });
  Ints sizes = r.dims();
  if (earlier != kNoNode && r.Percent(50)) {
    sizes = r.draft().shape(earlier).dims;
  } else if (r.Percent(65)) {
    sizes = r.Regrouped(1, /*merge_percent=*/100);
  } else {
    r.random().Shuffle(sizes);
  }
  if (!sizes.empty() && r.Percent(25))
    sizes[r.random().Below(std::ssize(sizes))] = -1;
  return r.Make({{"size", Argument::IntList(sizes)}});
}

Lowered LowerBitcast(const Call& call) {
  const Value x = call[0];
  const DType type = *call.Type();
  if (type == x.type()) return x;
  if (type == DType::kPred) return Unsupported("not every byte is a bool");
  const int from = ByteWidth(x.type());
  const int to = ByteWidth(type);
  const Value bits = x.type() == DType::kPred ? x.As(DType::kU8) : x;
  if (from == to)
    return bits.Core("bitcast-convert", {}, {.shape = Shape(type)});
  Ints dims = x.dims();
  MISFOLD_REQUIRE(
      !dims.empty() && x.count() > 0 && dims.back() * from % to == 0,
      "its last axis does not hold whole elements");
  dims.back() = dims.back() * from / to;
  return (to > from ? bits.Reshaped(Concat(dims, {to / from})) : bits)
      .Core("bitcast-convert", {}, {.shape = Shape(type)})
      .Reshaped(dims);
}

NodeId GenerateBitcast(CallRecipe& r) {
  TypeSet alike = 0;
  for (DType type : kElementTypes)
    alike |= ByteWidth(type) == ByteWidth(r.type()) ? Only(type) : 0;
  const std::optional<DType> type = r.draft().Type(alike & kTorchNumbers);
  return type && r.Percent(75) ? r.Make({{"dtype", Argument::Type(*type)}})
                               : r.Make();
}

Lowered LowerFlatten(const Call& call) {
  Ints dims = AtLeastVector(call[0]).dims();
  const int64_t first = call.Int("start_dim");
  const int64_t last = call.Int("end_dim");
  MISFOLD_REQUIRE(first <= last, "start_dim is after end_dim");
  for (int64_t d = first; d < last; ++d) dims[last] *= dims[d];
  dims.erase(dims.begin() + first, dims.begin() + last);
  return call[0].Reshaped(dims);
}

Lowered LowerSqueeze(const Call& call) {
  const Value x = call[0];
  const bool is_all =
      call.Integers("dim").empty() && !call.Flag(kEmptyDimField);
  Ints axes;
  for (int d = 0; d < x.rank(); ++d) {
    if (x.size(d) == 1 && (is_all || Has(call.Integers("dim"), d)))
      axes.push_back(d);
  }
  return kit::WithoutAxes(x, axes);
}

Value Swapped(Value x, int64_t a, int64_t b) {
  if (a == b) return x;
  Ints order = Sequence(x.rank());
  std::swap(order[a], order[b]);
  return x.Transposed(order);
}

Lowered LowerT(const Call& call) {
  MISFOLD_REQUIRE(call[0].rank() <= 2, "it takes at most two axes");
  return Swapped(call[0], 0, call[0].rank() / 2);
}

Lowered LowerExpand(const Call& call) {
  Ints dims = call.Integers("size");
  const int64_t added = std::ssize(dims) - call[0].rank();
  for (int64_t d = std::max<int64_t>(added, 0); d < std::ssize(dims); ++d)
    dims[d] = dims[d] == -1 ? call[0].size(d - added) : dims[d];
  MISFOLD_RETURN_IF_ERROR(CheckShape(Shape(call.type(), dims)));
  return call[0].BroadcastTo(dims);
}

NodeId GenerateExpand(CallRecipe& r) {
  Ints sizes = r.dims();
  for (int64_t& size : sizes)
    size = size == 1 ? r.Extent() : (r.Percent(25) ? -1 : size);
  if (r.Percent(40)) sizes.insert(sizes.begin(), r.Extent());
  return r.Make({{"size", Argument::IntList(sizes)}});
}

// The views below take the tensor apart from the call, so that the ops which
// write them back can apply them to positions.

Lowered SliceOf(const Call& call, Value x) {
  MISFOLD_REQUIRE(x.rank() > 0 && call.Int("step") > 0,
                  "it needs an axis, and a positive step");
  const auto bound = [&](const char* name, int64_t otherwise) {
    return call.Integers(name).empty() ? otherwise : call.Int(name);
  };
  return kit::SlicedAsInPython(x, call.Int("dim"), bound("start", 0),
                               bound("end", kMaxAttribute), call.Int("step"));
}

Lowered SelectionOf(const Call& call, Value x) {
  const int64_t dim = call.Int("dim");
  const int64_t index =
      call.Int("index") + (call.Int("index") < 0 ? x.size(dim) : 0);
  MISFOLD_REQUIRE(x.rank() > 0 && index >= 0 && index < x.size(dim),
                  "index is out of range");
  return kit::WithoutAxes(x.Sliced(dim, index, index + 1), {dim});
}

Lowered DiagonalOf(const Call& call, Value x) {
  const Ints axes = {call.Int("dim1"), call.Int("dim2")};
  MISFOLD_REQUIRE(axes[0] != axes[1], "it needs two axes");
  const int64_t row = std::max<int64_t>(-call.Int("offset"), 0);
  const int64_t column = std::max<int64_t>(call.Int("offset"), 0);
  const int64_t columns = x.size(axes[1]);
  const int64_t count =
      std::max<int64_t>(std::min(x.size(axes[0]) - row, columns - column), 0);
  const Ints others = OtherAxes(x.rank(), axes);
  const int64_t first = count == 0 ? 0 : row * columns + column;
  return x.Transposed(Concat(others, axes))
      .Reshaped(Concat(Take(x.dims(), others), {x.size(axes[0]) * columns}))
      .Sliced(std::ssize(others), first,
              count == 0 ? 0 : first + (count - 1) * (columns + 1) + 1,
              columns + 1);
}

// Strides count in the operand's own elements, so it must be contiguous.
Lowered StridedOf(const Call& call, Value x) {
  const Ints& dims = call.Integers("size");
  const Ints& strides = call.Integers("stride");
  MISFOLD_REQUIRE(dims.size() == strides.size(),
                  "it needs a stride for each size");
  MISFOLD_RETURN_IF_ERROR(CheckShape(Shape(DType::kS64, dims)));
  if (Has(dims, 0)) return x.Scalar(0).BroadcastTo(dims);
  const int64_t first =
      call.Integers("storage_offset").empty() ? 0 : call.Int("storage_offset");
  int64_t last = first;
  Value places = Positions(x, 1).Scalar(first);
  for (int d = 0; d < std::ssize(dims); ++d) {
    MISFOLD_REQUIRE(strides[d] >= 0, "a stride is negative");
    last += (dims[d] - 1) * strides[d];
    places =
        places + Positions(x, dims[d]).Along(d, static_cast<int>(dims.size())) *
                     static_cast<double>(strides[d]);
  }
  if (first < 0 || last >= x.count())
    return Unsupported("it reaches beyond its operand");
  return x.Reshaped({x.count()}).Taken(0, places);
}

template <Lowered (*kPart)(const Call&, Value)>
Lowered LowerPart(const Call& call) {
  return kPart(call, call[0]);
}

template <Lowered (*kPart)(const Call&, Value)>
Lowered LowerWriteBack(const Call& call) {
  const Value x = call[0];
  MISFOLD_ASSIGN_OR_RETURN(const Value places, kPart(call, OffsetsOf(x)));
  MISFOLD_REQUIRE(places.dims() == call[1].dims(),
                  "src must have the sizes of the part that it replaces");
  return WrittenAt(x, places, call[1].As(x.type()), "");
}

Lowered LowerNarrow(const Call& call) {
  const int64_t dim = call.Int("dim");
  const int64_t start =
      call.Int("start") + (call.Int("start") < 0 ? call[0].size(dim) : 0);
  MISFOLD_REQUIRE(call[0].rank() > 0, "it needs an axis");
  return call[0].Sliced(dim, start, start + call.Int("length"));
}

NodeId GenerateSlice(CallRecipe& r) {
  if (r.rank() == 0) return kNoNode;
  const int64_t axis = r.Axis();
  const int64_t size = r.dims()[axis];
  const int64_t start = r.Percent(50) ? 0 : r.random().Between(-size, size - 1);
  const Argument end =
      r.Percent(25)
          ? Argument()
          : Argument::Int(r.random().Pick({size, size, size + 1, size - 1,
                                           int64_t{-1}, start + 1, start + 2}));
  return r.Make({{"dim", r.Dim(axis)},
                 {"start", Argument::Int(start)},
                 {"end", end},
                 {"step", Argument::Int(r.draft().Step())}});
}

// `x` is written into a larger tensor, often the one that it was cut from.
NodeId GenerateSliceScatter(CallRecipe& r) {
  if (r.rank() == 0) return kNoNode;
  const int64_t axis = r.Axis();
  const int64_t step = r.draft().Step();
  const int64_t span = std::max<int64_t>((r.dims()[axis] - 1) * step + 1, 0);
  Ints sizes = r.dims();
  const NodeId larger = r.draft().Existing([&](const Shape& other) {
    return other.rank() == r.rank() && other.dims[axis] > span &&
           Take(other.dims, OtherAxes(r.rank(), {axis})) ==
               Take(sizes, OtherAxes(r.rank(), {axis}));
  });
  sizes[axis] = larger != kNoNode ? r.draft().shape(larger).dims[axis]
                                  : span + r.random().Below(3);
  const int64_t start = r.random().Between(0, sizes[axis] - span);
  return r.Make({{"self", r.Destination(sizes)},
                 {"src", r.self()},
                 {"dim", r.Dim(axis)},
                 {"start", Argument::Int(start)},
                 {"end", Argument::Int(start + span)},
                 {"step", Argument::Int(step)}});
}

NodeId GenerateSelectScatter(CallRecipe& r) {
  const int64_t axis = r.random().Below(r.rank() + 1);
  Ints sizes = r.dims();
  sizes.insert(sizes.begin() + axis, r.Extent());
  return r.Make({{"self", r.Destination(sizes)},
                 {"src", r.self()},
                 {"dim", Argument::Int(axis)},
                 {"index", Argument::Int(r.random().Between(
                               -sizes[axis], sizes[axis] - 1))}});
}

NodeId GenerateDiagonalScatter(CallRecipe& r) {
  if (r.rank() != 1) return kNoNode;
  const int64_t offset = r.draft().Amount();
  const int64_t size = r.dims()[0] + std::abs(offset);
  return r.Make({{"self", r.Destination({size, size})},
                 {"src", r.self()},
                 {"offset", Argument::Int(offset)},
                 {"dim1", Argument::Int(0)},
                 {"dim2", Argument::Int(1)}});
}

Lowered LowerUnfold(const Call& call) {
  const Value x = call[0];
  // The backward op's counts in the input, which is no operand of it.
  const int64_t given = call.Int("dimension");
  const int64_t dim = given < 0 ? given + x.rank() : given;
  const int64_t size = call.Int("size");
  const int64_t step = call.Int("step");
  MISFOLD_REQUIRE(
      dim >= 0 && dim < x.rank() && size > 0 && size <= x.size(dim) && step > 0,
      "its window does not fit");
  const Value starts =
      Positions(x, (x.size(dim) - size) / step + 1) * static_cast<double>(step);
  return kit::WithAxisMoved(
      x.Taken(dim, starts.Along(0, 2) + Positions(x, size)), dim + 1, x.rank());
}

Lowered PartsOfSizes(const Call& call, const Ints& sizes) {
  constexpr size_t kMostParts = 1 << 12;
  const int64_t dim = call.Int("dim");
  MISFOLD_REQUIRE(call[0].rank() > 0 && !sizes.empty(),
                  "it needs an axis to split");
  MISFOLD_LIMIT(sizes.size() <= kMostParts, "it is beyond the limit of ",
                kMostParts, " parts");
  std::vector<Value> parts;
  int64_t start = 0;
  for (int64_t size : sizes) {
    parts.push_back(call[0].Sliced(dim, start, start + size));
    start += size;
  }
  MISFOLD_REQUIRE(start == call[0].size(dim),
                  "its sizes must add up to the axis");
  return TupleOf(parts);
}

Lowered PartsOfSize(const Call& call, int64_t size) {
  const int64_t whole = call[0].size(call.Int("dim"));
  MISFOLD_REQUIRE(size > 0 && whole > 0, "its parts must not be empty");
  Ints sizes(whole / size, size);
  if (whole % size != 0) sizes.push_back(whole % size);
  return PartsOfSizes(call, sizes);
}

Lowered LowerChunk(const Call& call) {
  const int64_t chunks = call.Int("chunks");
  MISFOLD_REQUIRE(chunks > 0, "chunks must be positive");
  return PartsOfSize(call,
                     (call[0].size(call.Int("dim")) + chunks - 1) / chunks);
}

Lowered LowerUnbind(const Call& call) {
  MISFOLD_ASSIGN_OR_RETURN(const Value parts, PartsOfSize(call, 1));
  std::vector<Value> slices;
  for (int64_t k = 0; k < call[0].size(call.Int("dim")); ++k)
    slices.push_back(kit::WithoutAxes(parts.Part(k), {call.Int("dim")}));
  return TupleOf(slices);
}

NodeId GenerateSplitSizes(CallRecipe& r) {
  if (r.rank() == 0) return kNoNode;
  const int64_t axis = r.Axis();
  const int64_t first = r.random().Between(0, r.dims()[axis]);
  const int64_t rest = r.dims()[axis] - first;
  return r.Make(
      {{"dim", r.Dim(axis)},
       {"split_sizes",
        Argument::IntList(rest == 0 ? Ints{first} : Ints{first, rest})}});
}

Definition WriteBack(absl::string_view signature, Lowered (*lower)(const Call&),
                     int weight, NodeId (*generate)(CallRecipe&),
                     absl::string_view prefix = "torch.") {
  return {signature,
          lower,
          Promotion::kNone,
          kTorchTypes,
          kHasInPlace | kKeepsStrides,
          weight,
          generate,
          prefix};
}

// The source of a copy. Where `mask` is set, an element is overwritten before
// it is read, with the one at the offset `by`. That is harmless if they are
// equal.
Lowered LowerOverwritten(const Call& call) {
  const Value is_intact = Not(call[1]);
  const Value by = call.Get("by");
  if (!by) return call[0].OnlyWhere(is_intact);
  const Value source = call[0].BroadcastTo(call[1].dims());
  const Value other = source.Reshaped({source.count()}).Taken(0, by);
  return source.OnlyWhere(is_intact | (source == other));
}

}  // namespace

Definitions ViewOps() {
  return {
      Reshaping("detach(Tensor self)", kit::LowerWith<kit::Itself>, 1, nullptr,
                "alias lift_fresh"),
      Reshaping("contiguous(Tensor self)", kit::LowerWith<kit::Itself>, 2),
      Reshaping("view(Tensor self, size[] size)", LowerReshape, 10,
                GenerateReshape, "reshape _unsafe_view"),
      Reshaping("view/dtype(Tensor self, dtype dtype)", LowerBitcast, 3,
                GenerateBitcast),
      Reshaping("flatten(Tensor self, dim start_dim=0, dim end_dim=-1)",
                LowerFlatten, 2),
      Reshaping("squeeze(Tensor self, dim[]? dim=None)", LowerSqueeze, 2),
      Reshaping(
          "unsqueeze(Tensor self, newdim dim)",
          [](const Call& c) -> Lowered {
            return kit::WithNewAxes(c[0], {c.Int("dim")});
          },
          3),
      View(
          "permute(Tensor self, dim[] dims)",
          [](const Call& c) -> Lowered {
            return c[0].Transposed(c.Integers("dims"));
          },
          5,
          [](CallRecipe& r) {
            return r.Make(
                {{"dims", Argument::IntList(r.draft().Permutation(r.rank()))}});
          }),
      View(
          "transpose(Tensor self, dim dim0, dim dim1)",
          [](const Call& c) -> Lowered {
            return Swapped(c[0], c.Int("dim0"), c.Int("dim1"));
          },
          3),
      View("t(Tensor self)", LowerT, 1),
      View("expand(Tensor self, size[] size)", LowerExpand, 3, GenerateExpand,
           kMethod, "broadcast_to"),
      View("slice(Tensor self, dim dim=0, int? start=None, int? end=None, int "
           "step=1)",
           LowerPart<SliceOf>, 8, GenerateSlice, kAtenOnly),
      View("select(Tensor self, dim dim, int index)", LowerPart<SelectionOf>,
           3),
      View("narrow(Tensor self, dim dim, int start, int length)", LowerNarrow,
           1, GenerateCount<"length", 2>),
      View("diagonal(Tensor self, int offset=0, dim dim1=0, dim dim2=1)",
           LowerPart<DiagonalOf>, 1),
      View("unfold(Tensor self, dim dimension, int size, int step)",
           LowerUnfold, 1,
           [](CallRecipe& r) {
             return r.Make({{"size", Argument::Int(r.random().Between(1, 3))},
                            {"step", Argument::Int(r.draft().Step())}});
           }),
      View("as_strided(Tensor self, size[] size, int[] stride, int? "
           "storage_offset=None)",
           LowerPart<StridedOf>),
      View(
          "split(Tensor self, int split_size, dim dim=0)",
          [](const Call& c) { return PartsOfSize(c, c.Int("split_size")); }, 2,
          GenerateCount<"split_size", 3>, "torch.", "unsafe_split"),
      View(
          "split/sizes(Tensor self, int[] split_sizes, dim dim=0)",
          [](const Call& c) {
            return PartsOfSizes(c, c.Integers("split_sizes"));
          },
          2, GenerateSplitSizes, "torch.",
          "split_with_sizes unsafe_split_with_sizes"),
      View("chunk(Tensor self, int chunks, dim dim=0)", LowerChunk, 1,
           GenerateCount<"chunks", 3>, "torch."),
      View("unbind(Tensor self, dim dim=0)", LowerUnbind, 1, nullptr, "torch."),
      WriteBack(
          "copy(Tensor self, Tensor src)",
          [](const Call& c) -> Lowered {
            return c[1].As(c.type()).BroadcastTo(c[0].dims());
          },
          5,
          [](CallRecipe& r) {
            return r.Make(
                {{"self", r.Destination(r.dims())}, {"src", r.self()}});
          },
          kAtenOnly),
      WriteBack("slice_scatter(Tensor self, Tensor src, dim dim=0, int? "
                "start=None, int? end=None, int step=1)",
                LowerWriteBack<SliceOf>, 6, GenerateSliceScatter),
      WriteBack("select_scatter(Tensor self, Tensor src, dim dim, int index)",
                LowerWriteBack<SelectionOf>, 3, GenerateSelectScatter),
      WriteBack("diagonal_scatter(Tensor self, Tensor src, int offset=0, dim "
                "dim1=0, dim dim2=1)",
                LowerWriteBack<DiagonalOf>, 1, GenerateDiagonalScatter),
      Backward("slice_backward(Tensor grad_output, size[] input_size, dim dim, "
               "int start, int end, int step)",
               LowerAdjoint<LowerPart<SliceOf>>),
      Backward("select_backward(Tensor grad_output, size[] input_size, newdim "
               "dim, int index)",
               LowerAdjoint<LowerPart<SelectionOf>>),
      Backward("diagonal_backward(Tensor grad_output, size[] input_size, int "
               "offset, newdim dim1, newdim dim2)",
               LowerAdjoint<LowerPart<DiagonalOf>>),
      Backward("unfold_backward(Tensor grad_in, size[] input_size, int "
               "dimension, int size, int step)",
               LowerAdjoint<LowerUnfold>),
      Moving("overwritten(Tensor self, Mask mask, Index? by=None)",
             LowerOverwritten, 0, nullptr, "misfold."),
      {"as_strided_scatter(Tensor self, Tensor src, int[] size, int[] stride, "
       "int? storage_offset=None)",
       LowerWriteBack<StridedOf>, Promotion::kNone, kTorchTypes, kKeepsStrides},
  };
}

}  // namespace misfold::aten
