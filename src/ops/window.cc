#include "ops/window.h"

#include "absl/container/fixed_array.h"
#include "value/limits.h"

namespace misfold {
namespace {

int64_t Dilated(int64_t size, int64_t dilation) {
  return size == 0 ? 0 : (size - 1) * dilation + 1;
}

int64_t PaddedSize(const Attributes& window, size_t d, int64_t size) {
  return window[kWindowLow][d] + Dilated(size, window[kBaseDilation][d]) +
         window[kWindowHigh][d];
}

// The index that a cell of the window reads along axis `d`, or kOnPadding.
int64_t SourceIndex(const Attributes& window, size_t d, int64_t size,
                    int64_t place, int64_t cell) {
  if (window[kWindowReversal][d] != 0) cell = window[kWindowSize][d] - 1 - cell;
  const int64_t position = place * window[kWindowStride][d] +
                           cell * window[kWindowDilation][d] -
                           window[kWindowLow][d];
  const int64_t dilation = window[kBaseDilation][d];
  if (dilation == 1)
    return position >= 0 && position < size ? position : kOnPadding;
  return position >= 0 && position % dilation == 0 && position / dilation < size
             ? position / dilation
             : kOnPadding;
}

}  // namespace

std::vector<Field> WindowFields(bool per_axis) {
  std::vector<Field> fields = {
      {.name = "window size", .neutral = 1},
      {.name = "window stride", .neutral = 1},
      {.name = "low window padding", .family = "window padding"},
      {.name = "high window padding", .family = "window padding"},
      {.name = "base dilation", .neutral = 1},
      {.name = "window dilation", .neutral = 1},
      {.name = "window reversal"}};
  for (Field& field : fields) field.per_axis = per_axis;
  return fields;
}

Attributes NeutralWindow(int rank) {
  const Ints zeros(rank, 0);
  const Ints ones(rank, 1);
  return {ones, ones, zeros, zeros, ones, ones, zeros};
}

absl::StatusOr<Ints> WindowPlaces(const Attributes& window, const Ints& dims) {
  for (int f = 0; f < kWindowFieldCount; ++f)
    MISFOLD_RETURN_IF_ERROR(
        RequireEntries("the window", window[f], static_cast<int>(dims.size())));
  Ints places(dims.size());
  for (size_t d = 0; d < dims.size(); ++d) {
    for (int f : {kWindowSize, kWindowStride, kBaseDilation, kWindowDilation}) {
      MISFOLD_REQUIRE(window[f][d] >= 1,
                      "window sizes, strides and dilations must be at least 1");
    }
    MISFOLD_REQUIRE(
        window[kWindowReversal][d] == 0 || window[kWindowReversal][d] == 1,
        "rhs_reversal must be 0 or 1");
    const int64_t padded = PaddedSize(window, d, dims[d]);
    MISFOLD_REQUIRE(padded >= 0,
                    "the window's padding crops more than all of dimension ",
                    d);
    const int64_t span =
        Dilated(window[kWindowSize][d], window[kWindowDilation][d]);
    places[d] =
        span > padded ? 0 : (padded - span) / window[kWindowStride][d] + 1;
  }
  MISFOLD_LIMIT(Product(window[kWindowSize]) <= kMaxTensorElements,
                "the window is beyond the limit of ", kMaxTensorElements,
                " elements");
  return places;
}

absl::Status ForEachWindow(
    const Attributes& window, const Ints& dims, const Ints& strides,
    const Ints& places, Evaluator& evaluator,
    absl::FunctionRef<void(int64_t, absl::Span<const int64_t>)> visit) {
  const int64_t count = Product(places);
  if (count == 0) return absl::OkStatus();
  MISFOLD_RETURN_IF_ERROR(
      evaluator.Spend(count * Product(window[kWindowSize])));
  // Level d, from starts[d] on, has the window's offsets along the first d
  // axes. A step along one axis leaves the levels before it as they are.
  const Ints& sizes = window[kWindowSize];
  const size_t rank = dims.size();
  Ints starts = {0, 1};
  for (size_t d = 0; d < rank; ++d)
    starts.push_back(starts[d + 1] + (starts[d + 1] - starts[d]) * sizes[d]);
  absl::FixedArray<int64_t, 128> levels(starts.back());
  levels[0] = 0;
  Ints place(rank, 0);
  size_t first_moved = 0;
  for (int64_t i = 0; i < count; ++i) {
    for (size_t d = first_moved; d < rank; ++d) {
      const int64_t cells = sizes[d];
      const int64_t earlier = starts[d + 1] - starts[d];
      const int64_t* from = &levels[starts[d]];
      int64_t* to = &levels[starts[d + 1]];
      for (int64_t cell = 0; cell < cells; ++cell) {
        const int64_t index = SourceIndex(window, d, dims[d], place[d], cell);
        const int64_t step = index * strides[d];
        for (int64_t k = 0; k < earlier; ++k)
          to[k * cells + cell] = index == kOnPadding || from[k] == kOnPadding
                                     ? kOnPadding
                                     : from[k] + step;
      }
    }
    visit(i, absl::MakeConstSpan(levels).subspan(starts[rank]));
    for (first_moved = rank;
         first_moved-- > 0 && ++place[first_moved] == places[first_moved];)
      place[first_moved] = 0;
  }
  return absl::OkStatus();
}

void ForEachReduction(
    const Ints& axes, const Ints& dims,
    absl::FunctionRef<void(int64_t, absl::Span<const int64_t>)> visit) {
  const auto rank = static_cast<int>(dims.size());
  const Ints strides = Strides(dims);
  const Ints kept = OtherAxes(rank, axes);
  const Ints reduced = OtherAxes(rank, kept);
  const Ints reduced_dims = Take(dims, reduced);
  std::vector<int64_t> offsets(Product(reduced_dims));
  ForEachOffset(reduced_dims, 0, Take(strides, reduced),
                [&](int64_t k, int64_t offset) { offsets[k] = offset; });
  ForEachOffset(Take(dims, kept), 0, Take(strides, kept),
                [&](int64_t place, int64_t base) {
                  const int64_t step = offsets.empty() ? 0 : base - offsets[0];
                  for (int64_t& offset : offsets) offset += step;
                  visit(place, offsets);
                });
}

void GenerateWindowAxis(Draft& draft, int axis, int64_t size, bool dilate,
                        Attributes& window) {
  window[kWindowStride][axis] = draft.Step();
  for (int side : {kWindowLow, kWindowHigh}) {
    const int64_t amount = draft.Amount();
    window[side][axis] = draft.Percent(60) ? std::abs(amount) : amount;
  }
  if (dilate && draft.Percent(60)) {
    window[kBaseDilation][axis] = draft.Step();
    window[kWindowDilation][axis] = draft.Step();
  }
  const int64_t padded = PaddedSize(window, axis, size);
  const int64_t widest =
      std::max<int64_t>((padded - 1) / window[kWindowDilation][axis] + 1, 1);
  window[kWindowSize][axis] =
      draft.Percent(20)
          ? widest
          : std::min<int64_t>(draft.random().Pick({1, 2, 2, 3}), widest);
  if (size > 1 && draft.Percent(4)) {  // A running total.
    window[kWindowSize][axis] = size;
    window[kWindowStride][axis] = window[kBaseDilation][axis] =
        window[kWindowDilation][axis] = 1;
    window[kWindowLow][axis] = draft.Percent(50) ? size - 1 : 0;
    window[kWindowHigh][axis] = size - 1 - window[kWindowLow][axis];
  }
}

}  // namespace misfold
