// Ops that move or blank blocks of an array.

#include "dialects/onnx/ops/families.h"
#include "dialects/onnx/ops/habits.h"
#include "ops/common.h"

namespace misfold::onnx_ops {
namespace {

absl::Status CheckImageAndBlock(Value x, int64_t block) {
  MISFOLD_REQUIRE(
      x.rank() == 4 && block > 0 && block < (1 << 16),
      "it needs an input of four dimensions, and a positive blocksize");
  return absl::OkStatus();
}

Lowered LowerDepthToSpace(const Site& site) {
  const Value x = site[0];
  const int64_t block = site.Int("blocksize");
  MISFOLD_RETURN_IF_ERROR(CheckImageAndBlock(x, block));
  const int64_t channels = x.size(1) / (block * block);
  MISFOLD_REQUIRE(channels * block * block == x.size(1),
                  "the square of blocksize must divide the channels");
  const Value spread = site.Choice("mode") == "DCR"
                           ? x.Reshaped({x.size(0), block, block, channels,
                                         x.size(2), x.size(3)})
                                 .Transposed({0, 3, 4, 1, 5, 2})
                           : x.Reshaped({x.size(0), channels, block, block,
                                         x.size(2), x.size(3)})
                                 .Transposed({0, 1, 4, 2, 5, 3});
  return spread.Reshaped(
      {x.size(0), channels, x.size(2) * block, x.size(3) * block});
}

Lowered LowerSpaceToDepth(const Site& site) {
  const Value x = site[0];
  const int64_t block = site.Int("blocksize");
  MISFOLD_RETURN_IF_ERROR(CheckImageAndBlock(x, block));
  MISFOLD_REQUIRE(x.size(2) % block == 0 && x.size(3) % block == 0,
                  "blocksize must divide height and width");
  const int64_t height = x.size(2) / block;
  const int64_t width = x.size(3) / block;
  return x.Reshaped({x.size(0), x.size(1), height, block, width, block})
      .Transposed({0, 3, 5, 1, 2, 4})
      .Reshaped({x.size(0), x.size(1) * block * block, height, width});
}

Lowered LowerTrilu(const Site& site) {
  const Value x = site[0];
  MISFOLD_REQUIRE(x.rank() >= 2, "its input needs two dimensions");
  MISFOLD_REQUIRE(
      !site[1] || (site[1].count() == 1 && site[1].type() == DType::kS64),
      "k must be one s64");
  const Value diagonal =
      x.Iota(x.size(x.rank() - 1)) - x.Iota(x.size(x.rank() - 2)).Along(0, 2);
  const Value k = site[1] ? site[1].Reshaped({}) : diagonal.Scalar(0);
  return diagonal.As(k.type())
      .Is(site.Int("upper") != 0 ? Direction::kGe : Direction::kLe, k)
      .Choose(x, x.Scalar(0));
}

// An odd element is cropped or added at the end.
Lowered LowerCenterCropPad(const Site& site) {
  Value x = site[0];
  MISFOLD_ASSIGN_OR_RETURN(const Ints axes, site.Axes("axes", x.rank()));
  const Ints& sizes = site.List("shape");
  MISFOLD_RETURN_IF_ERROR(RequireEntries("shape", sizes, std::ssize(axes)));
  for (size_t k = 0; k < axes.size(); ++k) {
    const int64_t growth = sizes[k] - x.size(axes[k]);
    x = PaddedWith(x.Scalar(0), x, axes[k], growth / 2, growth - growth / 2);
  }
  return x;
}

Lowered LowerReverseSequence(const Site& site) {
  const Value x = site[0];
  const int64_t time = site.Int("time_axis");
  MISFOLD_REQUIRE(x.rank() >= 2 && (time == 0 || time == 1) &&
                      site.Int("batch_axis") == 1 - time,
                  "batch_axis and time_axis must be the first two axes");
  MISFOLD_RETURN_IF_ERROR(RequireShape("sequence_lens", site[1].shape(),
                                       Shape(DType::kS64, {x.size(1 - time)})));
  const Value step = x.Iota(x.size(time)).As(DType::kS64).Along(time, x.rank());
  const Value length = site[1].Along(1 - time, x.rank());
  return GatheredElements(
      x, (step < length).Choose(length - step + -1, step).BroadcastTo(x.dims()),
      time);
}

NodeId GenerateBlockMove(Recipe& r) {
  const Ints& dims = r.dims();
  if (r.rank() != 4) return kNoNode;
  const bool takes_two = r.op().name == "DepthToSpace"
                             ? dims[1] % 4 == 0
                             : dims[2] % 2 + dims[3] % 2 == 0;
  return r.Set("blocksize", {takes_two ? 2 : 1}).Vary("mode", 50).Add();
}

NodeId GenerateTrilu(Recipe& r) {
  const NodeId k =
      r.Percent(40)
          ? kLeftOut
          : r.draft().Literal(IntegerScalar(DType::kS64, r.draft().Amount()));
  return r.Vary("upper", 50).Add({r.x(), k});
}

}  // namespace

std::vector<Schema> RearrangingOps() {
  const AttributeSchema block = Required({.name = "blocksize", .neutral = 1});
  return {
      {.name = "DepthToSpace",
       .domain = kArrayTypes,
       .attributes = {block, Choice("mode", {"DCR", "CRD"})},
       .lower = LowerDepthToSpace,
       .generate = GenerateBlockMove,
       .weight = 2},
      {.name = "SpaceToDepth",
       .domain = kArrayTypes,
       .attributes = {block},
       .lower = LowerSpaceToDepth,
       .generate = GenerateBlockMove,
       .weight = 2},
      {.name = "Trilu",
       .operands = {1, 2},
       .domain = kArrayTypes,
       .attributes = {SetFlag("upper")},
       .since = 14,
       .lower = LowerTrilu,
       .generate = GenerateTrilu,
       .weight = 2},
      {.name = "CenterCropPad",
       .domain = kArrayTypes,
       .attributes = {AxisList(), SizesInput(Entries::kListedAxes)},
       .since = 18,
       .lower = LowerCenterCropPad},
      {.name = "ReverseSequence",
       .operands = {2},
       .domain = kArrayTypes,
       .attributes = {Label("batch_axis", 1), Label("time_axis")},
       .since = 10,
       .lower = LowerReverseSequence,
       .may_stop = true},
  };
}

}  // namespace misfold::onnx_ops
