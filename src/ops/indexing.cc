#include "ops/indexing.h"

#include "value/limits.h"

namespace misfold {
namespace {

// The axes of the indices that count windows.
Ints CountingAxes(const Attributes& fields, int indices_rank) {
  return OtherAxes(indices_rank, fields[kVectorAxis]);
}

absl::Status CheckIndexingAxes(const Attributes& fields, const Shape& array,
                               const Shape& indices) {
  const int64_t vector_axis = fields[kVectorAxis][0];
  MISFOLD_REQUIRE(IsInteger(indices.type), "the indices must be integers");
  MISFOLD_REQUIRE(vector_axis >= 0 && vector_axis <= indices.rank(),
                  "index_vector_dim is not an axis of the indices");
  const int64_t components =
      vector_axis < indices.rank() ? indices.dims[vector_axis] : 1;
  MISFOLD_REQUIRE(std::ssize(fields[kIndexedAxes]) == components,
                  "an index vector has ", components, " components for ",
                  fields[kIndexedAxes].size(), " dimension(s)");
  MISFOLD_RETURN_IF_ERROR(RequireAxes(
      "indexed and batching dimensions",
      Concat(fields[kIndexedAxes], fields[kArrayBatchAxes]), array.rank()));
  MISFOLD_RETURN_IF_ERROR(RequireAxes(
      "collapsed and batching dimensions",
      Concat(fields[kCollapsedAxes], fields[kArrayBatchAxes]), array.rank()));
  MISFOLD_RETURN_IF_ERROR(RequireAxes("the batching dimensions of the indices",
                                      fields[kIndexBatchAxes], indices.rank()));
  MISFOLD_REQUIRE(!Has(fields[kIndexBatchAxes], vector_axis),
                  "index_vector_dim cannot be a batching dimension");
  MISFOLD_REQUIRE(Take(array.dims, fields[kArrayBatchAxes]) ==
                      Take(indices.dims, fields[kIndexBatchAxes]),
                  "the batching dimensions differ in size");
  MISFOLD_REQUIRE(absl::c_is_sorted(fields[kWindowAxes]) &&
                      absl::c_is_sorted(fields[kCollapsedAxes]),
                  "window and collapsed dimensions must be sorted");
  return absl::OkStatus();
}

}  // namespace

std::vector<Field> IndexingFields(int indices, int windows) {
  return {AxesField("window dimensions", windows),
          AxesField("collapsed dimensions"),
          AxesField("indexed dimensions"),
          AxesField("batching dimensions"),
          AxesField("batching dimensions of the indices", indices),
          AxesField("index vector dimension", indices),
          FlagField("sorted indices")};
}

Ints WindowAxesOfArray(const Attributes& fields, int array_rank) {
  return OtherAxes(array_rank,
                   Concat(fields[kCollapsedAxes], fields[kArrayBatchAxes]));
}

absl::StatusOr<Ints> WindowsDims(const Attributes& fields, const Shape& array,
                                 const Shape& indices, const Ints& sizes) {
  MISFOLD_RETURN_IF_ERROR(CheckIndexingAxes(fields, array, indices));
  MISFOLD_RETURN_IF_ERROR(RequireEntries("the window", sizes, array.rank()));
  const Ints window_axes = WindowAxesOfArray(fields, array.rank());
  for (int d = 0; d < array.rank(); ++d) {
    MISFOLD_REQUIRE(sizes[d] >= 0 && sizes[d] <= array.dims[d],
                    "a window of size ", sizes[d], " does not fit dimension ",
                    d, " of ", array.ToString());
    MISFOLD_REQUIRE(
        Has(window_axes, d) || sizes[d] == std::min<int64_t>(array.dims[d], 1),
        "a collapsed or batching dimension must have size 1");
  }
  MISFOLD_RETURN_IF_ERROR(RequireEntries("the list of window dimensions",
                                         fields[kWindowAxes],
                                         std::ssize(window_axes)));
  const Ints dims =
      Concat(Take(sizes, window_axes),
             Take(indices.dims, CountingAxes(fields, indices.rank())));
  const auto rank = static_cast<int>(dims.size());
  MISFOLD_RETURN_IF_ERROR(
      RequireAxes("the window dimensions", fields[kWindowAxes], rank));
  return Take(dims,
              InversePermutation(Concat(fields[kWindowAxes],
                                        OtherAxes(rank, fields[kWindowAxes]))));
}

bool ForEachWindowStart(const Attributes& fields, int array_rank,
                        const Tensor& indices, const Ints& windows_dims,
                        absl::FunctionRef<void(const WindowStart&)> visit) {
  const Ints counting_axes = CountingAxes(fields, indices.rank());
  const Ints counts = Take(indices.dims(), counting_axes);
  const Ints index_strides = Strides(indices.dims());
  const Ints counting_strides = Take(index_strides, counting_axes);
  const int64_t vector_axis = fields[kVectorAxis][0];
  const int64_t vector_stride =
      vector_axis < indices.rank() ? index_strides[vector_axis] : 0;
  const Ints windows_strides = Take(
      Strides(windows_dims),
      OtherAxes(static_cast<int>(windows_dims.size()), fields[kWindowAxes]));
  bool sorted = true;
  Ints previous;
  Ints count(counts.size(), 0);
  for (int64_t remaining = Product(counts); remaining > 0;
       --remaining, Advance(count, counts)) {
    WindowStart start = {.position = Ints(array_rank, 0),
                         .offset = Dot(count, windows_strides)};
    for (int k = 0; k < std::ssize(fields[kIndexedAxes]); ++k) {
      const Element index =
          indices.At(Dot(count, counting_strides) + k * vector_stride);
      start.position[fields[kIndexedAxes][k]] =
          static_cast<int64_t>(std::clamp<WideInt>(
              index.integer(indices.type()), -kMaxAttribute, kMaxAttribute));
      start.marks |= index.marks_as_choice();
    }
    for (size_t k = 0; k < fields[kArrayBatchAxes].size(); ++k) {
      const int64_t axis = fields[kIndexBatchAxes][k];
      start.position[fields[kArrayBatchAxes][k]] =
          count[axis > vector_axis ? axis - 1 : axis];
    }
    sorted = sorted && previous <= start.position;
    previous = start.position;
    visit(start);
  }
  return sorted || fields[kSortedFlag][0] == 0;
}

GeneratedIndexing GenerateIndexing(Draft& draft, const Shape& array) {
  Random& random = draft.random();
  GeneratedIndexing indexing = {.fields = Attributes(kIndexingFieldCount),
                                .sizes = array.dims};
  Attributes& fields = indexing.fields;
  Ints index_dims = draft.Dims(random.Pick({0, 1, 1, 1, 2}));
  int64_t bound = 1;
  for (int d = 0; d < array.rank(); ++d) {
    int64_t& size = indexing.sizes[d];
    if (d != draft.FocusAxis(array.rank()) && fields[kArrayBatchAxes].empty() &&
        draft.Percent(12)) {
      fields[kArrayBatchAxes] = {d};
      fields[kIndexBatchAxes] = {random.Below(std::ssize(index_dims) + 1)};
      index_dims.insert(index_dims.begin() + fields[kIndexBatchAxes][0], size);
      size = std::min<int64_t>(size, 1);
      continue;
    }
    const bool indexed = draft.IsBusy(d, array.rank());
    if (indexed) {
      fields[kIndexedAxes].push_back(d);
      bound = std::max(bound, size);
    }
    if (size > 1 && draft.Percent(indexed ? 90 : 20))
      size =
          draft.Percent(60) ? 1 : random.Between(1, std::min<int64_t>(size, 6));
    if (size == 1 && draft.Percent(60)) fields[kCollapsedAxes].push_back(d);
  }
  if (draft.Percent(30)) random.Shuffle(fields[kIndexedAxes]);
  const int64_t counting_rank = std::ssize(index_dims);
  const int64_t components = std::ssize(fields[kIndexedAxes]);
  const int64_t vector_axis =
      draft.Percent(70) ? counting_rank : random.Below(counting_rank + 1);
  if (components != 1 || vector_axis < counting_rank || draft.Percent(60))
    index_dims.insert(index_dims.begin() + vector_axis, components);
  for (int64_t& axis : fields[kIndexBatchAxes])
    axis += axis >= vector_axis ? 1 : 0;
  fields[kVectorAxis] = {vector_axis};
  fields[kSortedFlag] = {0};

  const int64_t window_rank =
      std::ssize(WindowAxesOfArray(fields, array.rank()));
  const Ints order =
      draft.Permutation(static_cast<int>(counting_rank + window_rank));
  fields[kWindowAxes].assign(order.end() - window_rank, order.end());
  absl::c_sort(fields[kWindowAxes]);
  indexing.indices =
      components == 0 && draft.Percent(90)
          ? kNoNode
          : draft.Indices(Shape(draft.IndexType(), index_dims), bound);
  return indexing;
}

void LinkIndexing(const Attributes& fields, OperandShapes in, int indices,
                  int windows, int windows_rank, AxisLinks& links) {
  const auto link_all = [&](int a, const Ints& a_axes, int b,
                            const Ints& b_axes) {
    for (size_t k = 0; k < std::min(a_axes.size(), b_axes.size()); ++k)
      links.Link({a, a_axes[k]}, {b, b_axes[k]});
  };
  link_all(0, WindowAxesOfArray(fields, in[0]->rank()), windows,
           fields[kWindowAxes]);
  link_all(0, fields[kArrayBatchAxes], indices, fields[kIndexBatchAxes]);
  link_all(indices, CountingAxes(fields, in[indices]->rank()), windows,
           OtherAxes(windows_rank, fields[kWindowAxes]));
}

}  // namespace misfold
