#include "ops/kit/indices.h"

#include "ops/common.h"
#include "ops/indexing.h"
#include "ops/kit/axes.h"
#include "ops/scalar_body.h"

namespace misfold::kit {
namespace {

// Places in an array whose first `axes` axes are flattened into one.
struct FlatPlaces {
  Value rows;
  int64_t axes;
};

Value OwnPlaces(Value indices, int64_t axis, int rank) {
  return indices.Iota(indices.size(axis)).As(DType::kS64).Along(axis, rank);
}

absl::StatusOr<FlatPlaces> PlacesOfElements(Value x, Value indices,
                                            int64_t axis) {
  MISFOLD_REQUIRE(indices.rank() == x.rank(),
                  "data and indices must have one rank");
  const Value chosen = CheckedIndices(indices, x.size(axis));
  Value rows = chosen.Scalar(0);
  for (int d = 0; d < x.rank(); ++d) {
    MISFOLD_REQUIRE(d == axis || indices.size(d) <= x.size(d),
                    "indices are longer than data along axis ", d);
    rows = rows * static_cast<double>(x.size(d)) +
           (d == axis ? chosen : OwnPlaces(indices, d, x.rank()));
  }
  return FlatPlaces{rows, x.rank()};
}

absl::StatusOr<FlatPlaces> PlacesOfSlices(Value x, Value indices,
                                          int64_t batch_axes) {
  const int last = indices.rank() - 1;
  const int64_t axes = batch_axes + indices.size(last);
  MISFOLD_REQUIRE(batch_axes >= 0 && batch_axes <= last && axes <= x.rank(),
                  "indices ", indices.shape().ToString(), " do not suit ",
                  x.shape().ToString());
  Value rows = indices.Scalar(0)
                   .As(DType::kS64)
                   .BroadcastTo(Take(indices.dims(), Sequence(last)));
  for (int64_t d = 0; d < axes; ++d) {
    rows = rows * static_cast<double>(x.size(d));
    if (d < batch_axes) {
      MISFOLD_REQUIRE(indices.size(d) == x.size(d),
                      "data and indices differ along batch axis ", d);
      rows = rows + OwnPlaces(indices, d, last);
      continue;
    }
    const Value coordinate = CheckedIndices(
        indices.Sliced(last, d - batch_axes, d - batch_axes + 1), x.size(d));
    rows = rows + WithoutAxes(coordinate, {last});
  }
  return FlatPlaces{rows, axes};
}

Ints SliceDims(Value x, const FlatPlaces& places) {
  return Take(x.dims(), AxesFrom(x, places.axes));
}

Value AsRows(Value x, const FlatPlaces& places) {
  return x.Reshaped(Concat({Product(Take(x.dims(), Sequence(places.axes)))},
                           SliceDims(x, places)));
}

Lowered Written(Value x, const FlatPlaces& places, Value updates,
                absl::string_view op) {
  const Ints slice = SliceDims(x, places);
  MISFOLD_RETURN_IF_ERROR(
      RequireShape("updates", updates.shape(),
                   Shape(x.type(), Concat(places.rows.dims(), slice))));
  Attributes fields = DefaultAttributes(*x.ops().Find("scatter"));
  fields[kWindowAxes] = AxesFrom(updates, places.rows.rank());
  fields[kCollapsedAxes] = fields[kIndexedAxes] = {0};
  fields[kVectorAxis] = {places.rows.rank()};
  const Body body = op.empty() ? OverwritingBody(x.ops(), x.type())
                               : BinaryBody(x.ops(), op, x.type());
  return AsRows(x, places)
      .Core("scatter", {places.rows, updates},
            {.attributes = std::move(fields), .bodies = {body}})
      .Reshaped(x.dims());
}

}  // namespace

Value CheckedIndices(Value indices, int64_t size, bool from_end) {
  MISFOLD_ENSURE(indices,
                 indices.type() == DType::kS32 || indices.type() == DType::kS64,
                 "indices must be s32 or s64");
  const Value given = indices.As(DType::kS64);
  const Value zero = given.Scalar(0);
  const Value end = given.Scalar(size);
  const Value index =
      from_end ? (given < zero).Choose(given + end, given) : given;
  return index.OnlyWhere((index >= zero) & (index < end));
}

Lowered GatheredElements(Value x, Value indices, int64_t axis) {
  MISFOLD_ASSIGN_OR_RETURN(const FlatPlaces places,
                           PlacesOfElements(x, indices, axis));
  return AsRows(x, places).Taken(0, places.rows);
}

Lowered GatheredSlices(Value x, Value indices, int64_t batch_axes) {
  MISFOLD_ASSIGN_OR_RETURN(const FlatPlaces places,
                           PlacesOfSlices(x, indices, batch_axes));
  return AsRows(x, places).Taken(0, places.rows);
}

Lowered ScatteredElements(Value x, Value indices, Value updates, int64_t axis,
                          absl::string_view op) {
  MISFOLD_ASSIGN_OR_RETURN(const FlatPlaces places,
                           PlacesOfElements(x, indices, axis));
  return Written(x, places, updates, op);
}

Lowered ScatteredSlices(Value x, Value indices, Value updates,
                        absl::string_view op) {
  MISFOLD_ASSIGN_OR_RETURN(const FlatPlaces places,
                           PlacesOfSlices(x, indices, 0));
  return Written(x, places, updates, op);
}

}  // namespace misfold::kit
