// LiteRT's ops that move elements in a fixed way.

#include "dialects/mlir/tfl/definition.h"
#include "ops/kit/axes.h"

namespace misfold::tfl {
namespace {

using kit::AsInput;

NodeId GenerateReshape(Recipe& r) {
  const int changes = r.Percent(10) ? 0 : r.random().Pick({1, 2, 3});
  return r.Gives(Shape(r.type(), r.Regrouped(changes))).Add();
}

NodeId ReshapeBack(const Node& done, Draft& draft, NodeId x) {
  return Recipe(*done.op, draft, x)
      .Gives(Shape(draft.shape(x).type, draft.shape(done.operands[0]).dims))
      .Add({x});
}

void RefitAsCoreReshape(Node& node, OperandShapes in) {
  node.op->table->Find("reshape")->refit(node, in);
}

Lowered LowerBroadcast(const Site& in) {
  return in[0].BroadcastTo(in.node().shape.dims);
}

NodeId GenerateBroadcast(Recipe& r) {
  Shape shape = r.shape();
  if (r.Percent(50)) shape.dims.insert(shape.dims.begin(), 1);
  for (int64_t& size : shape.dims) {
    if (size == 1 && r.Percent(70)) size = r.random().Between(2, 3);
  }
  return r.Gives(shape).Add();
}

NodeId GenerateTranspose(Recipe& r) {
  Ints order = Sequence(r.rank());
  if (r.Percent(90)) r.random().Shuffle(order);
  return r.rank() == 0 ? kNoNode : r.Set("perm", order).Add();
}

NodeId TransposeBack(const Node& done, Draft& draft, NodeId x) {
  return Recipe(*done.op, draft, x)
      .Set("perm", InversePermutation(done.attributes[0]))
      .Add({x});
}

Lowered LowerSqueeze(const Site& in) {
  Ints axes = in.List("squeeze_dims");
  MISFOLD_RETURN_IF_ERROR(RequireAxes("squeeze_dims", axes, in[0].rank()));
  for (int d = 0; d < in[0].rank() && in.List("squeeze_dims").empty(); ++d) {
    if (in[0].size(d) == 1) axes.push_back(d);
  }
  return kit::WithoutAxes(in[0], axes);
}

AttributeSchema AxisOfResult() {
  AttributeSchema axis = kit::OneAxis(0);
  axis.axes_of = kResult;
  return axis;
}

NodeId GenerateNewAxis(Recipe& r) {
  NodeIds parts = {r.x()};
  while (r.op().max_operands > 1 && parts.size() < 3 && r.Percent(60))
    parts.push_back(r.Partner(r.shape()));
  return r.Set("axis", {r.random().Between(0, r.rank())}).Add(parts);
}

Lowered LowerPack(const Site& in) {
  std::vector<Value> parts;
  for (const Value& part : in.operands())
    parts.push_back(kit::WithNewAxes(part, in.List("axis")));
  return Joined(parts, in.Int("axis"));
}

Lowered Pieces(const Site& in, const Ints& sizes, bool drops_axis = false) {
  const int64_t axis = in.Int("axis");
  std::vector<Value> pieces;
  int64_t start = 0;
  for (const int64_t size : sizes) {
    MISFOLD_REQUIRE(size >= 0, "a size is negative");
    const Value piece = in[0].Sliced(axis, start, start + size);
    pieces.push_back(drops_axis ? kit::WithoutAxes(piece, {axis}) : piece);
    start += size;
  }
  MISFOLD_REQUIRE(!pieces.empty() && start == in[0].size(axis),
                  "its pieces do not make up the axis");
  return pieces.size() == 1
             ? pieces[0]
             : pieces[0].Core("tuple", {pieces.begin() + 1, pieces.end()});
}

constexpr int64_t kMostPieces = 1 << 12;

Lowered LowerUnpack(const Site& in) {
  MISFOLD_ASSIGN_OR_RETURN(const int64_t axis, AxisBelow(in, in[0].rank()));
  MISFOLD_LIMIT(in[0].size(axis) <= kMostPieces,
                "its results are beyond the limit of ", kMostPieces);
  return Pieces(in, Ints(in[0].size(axis), 1), /*drops_axis=*/true);
}

Lowered LowerSplit(const Site& in) {
  MISFOLD_ASSIGN_OR_RETURN(const int64_t axis, AxisBelow(in, in[0].rank()));
  const int64_t count = in.Int("num_splits");
  MISFOLD_REQUIRE(count > 0 && count <= kMostPieces,
                  "num_splits must be from 1 to ", kMostPieces);
  return Pieces(in, Ints(count, in[0].size(axis) / count));
}

// One size may be -1, and then takes what is left.
Lowered LowerSplitV(const Site& in) {
  MISFOLD_ASSIGN_OR_RETURN(const int64_t axis, AxisBelow(in, in[0].rank()));
  Ints sizes = in.List("size_splits");
  if (auto* const open = absl::c_find(sizes, -1); open != sizes.end())
    *open = in[0].size(axis) - absl::c_accumulate(sizes, int64_t{1});
  return Pieces(in, sizes);
}

NodeId GenerateSplit(Recipe& r) {
  if (r.rank() == 0) return kNoNode;
  const int axis = r.Axis();
  const int64_t size = r.dims()[axis];
  const int64_t first = r.random().Between(0, size);
  return r.Set("axis", {axis})
      .Set("num_splits", {size % 2 == 0 ? 2 : size})
      .Set("size_splits", {first, r.Percent(30) ? -1 : size - first})
      .Add();
}

int64_t CountOfResults(const Node& node, OperandShapes /*in*/) {
  return std::ssize(node.shape.Leaves());
}

absl::Status RequirePaddings(const Site& in) {
  const Ints& paddings = in.List("paddings");
  MISFOLD_REQUIRE(
      std::ssize(paddings) == int64_t{2} * in[0].rank() &&
          absl::c_all_of(paddings, [](int64_t amount) { return amount >= 0; }),
      "it needs two amounts for each axis, and none may be negative");
  return absl::OkStatus();
}

Lowered LowerPad(const Site& in) {
  MISFOLD_RETURN_IF_ERROR(RequirePaddings(in));
  const Ints& paddings = in.List("paddings");
  const auto* const middle = paddings.begin() + in[0].rank();
  return in[0].Core(
      "pad", {in[1] ? in[1].Reshaped({}) : in[0].Scalar(0)},
      {.attributes = {Ints(paddings.begin(), middle),
                      Ints(middle, paddings.end()), Ints(in[0].rank(), 0)}});
}

// SYMMETRIC repeats the element at the edge, and REFLECT does not.
Lowered LowerMirrorPad(const Site& in) {
  MISFOLD_RETURN_IF_ERROR(RequirePaddings(in));
  const int64_t skipped = in.Choice("mode") == "REFLECT" ? 1 : 0;
  Value x = in[0];
  for (int d = 0; d < in[0].rank(); ++d) {
    const int64_t low = in.List("paddings")[d];
    const int64_t high = in.List("paddings")[in[0].rank() + d];
    const int64_t end = x.size(d) - skipped;
    MISFOLD_REQUIRE(std::max(low, high) <= end, "it pads more than it has");
    const Value mirrored = x.Core("reverse", {}, {.attributes = {{d}}});
    x = mirrored.Sliced(d, end - low, end)
            .Joined(d, {x, mirrored.Sliced(d, skipped, skipped + high)});
  }
  return x;
}

NodeId GeneratePad(Recipe& r) {
  if (r.rank() == 0) return kNoNode;
  const bool is_image = r.rank() == 4 && r.Percent(70);
  Ints paddings(int64_t{2} * r.rank(), 0);
  for (int d = 0; d < r.rank(); ++d) {
    if (is_image ? d % 3 == 0 : !r.draft().IsBusy(d, r.rank())) continue;
    paddings[d] = std::abs(r.draft().Amount());
    paddings[r.rank() + d] = std::abs(r.draft().Amount());
  }
  r.Set("paddings", paddings).Vary("mode", 50);
  return r.op().min_operands == 1 ? r.Add()
                                  : r.Add({r.x(), r.Partner(Shape(r.type()))});
}

NodeId GenerateTile(Recipe& r) {
  Ints multiples(r.rank(), 1);
  for (int d = 0; d < r.rank(); ++d) {
    if (r.draft().IsBusy(d, r.rank())) multiples[d] = r.random().Between(1, 3);
  }
  return r.rank() == 0 ? kNoNode : r.Set("multiples", multiples).Add();
}

NodeId GenerateReverse(Recipe& r) {
  return r.rank() == 0 ? kNoNode : r.Set("axes", {r.Axis()}).Add();
}

absl::StatusOr<int64_t> BlockSizeOf(const Site& in) {
  MISFOLD_REQUIRE(in[0].rank() == 4 && in.Int("block_size") >= 1 &&
                      in.Int("block_size") <= kMostPieces,
                  "it needs images, and a block_size of at least 1");
  return in.Int("block_size");
}

Lowered LowerSpaceToDepth(const Site& in) {
  MISFOLD_ASSIGN_OR_RETURN(const int64_t b, BlockSizeOf(in));
  const Ints n = in[0].dims();
  return in[0]
      .Reshaped({n[0], n[1] / b, b, n[2] / b, b, n[3]})
      .Transposed({0, 1, 3, 2, 4, 5})
      .Reshaped({n[0], n[1] / b, n[2] / b, b * b * n[3]});
}

Lowered LowerDepthToSpace(const Site& in) {
  MISFOLD_ASSIGN_OR_RETURN(const int64_t b, BlockSizeOf(in));
  const Ints n = in[0].dims();
  return in[0]
      .Reshaped({n[0], n[1], n[2], b, b, n[3] / (b * b)})
      .Transposed({0, 1, 3, 2, 4, 5})
      .Reshaped({n[0], n[1] * b, n[2] * b, n[3] / (b * b)});
}

NodeId GenerateBlocks(Recipe& r) {
  return TryRank(r, 4) ? r.Set("block_size", {2}).Add() : kNoNode;
}

absl::Status RequireBlocks(const Site& in, const Ints& amounts) {
  const Ints& block = in.List("block_shape");
  MISFOLD_REQUIRE(std::ssize(block) < in[0].rank() &&
                      amounts.size() == 2 * block.size() &&
                      absl::c_all_of(block, [](int64_t b) { return b >= 1; }),
                  "it needs a size and two amounts for each axis of a block");
  return CheckShape(Shape(DType::kPred, block));
}

// The place within a block becomes the outermost part of the batch.
Lowered LowerSpaceToBatch(const Site& in) {
  const Ints& block = in.List("block_shape");
  const Ints& pads = in.List("paddings");
  MISFOLD_RETURN_IF_ERROR(RequireBlocks(in, pads));
  Value x = in[0];
  for (int64_t d = std::ssize(block); d > 0 && x; --d) {
    x = kit::PaddedWith(x.Scalar(0), x, d, pads[d - 1],
                        pads[block.size() + d - 1]);
    if (!x) break;
    Ints dims = x.dims();
    dims[d] /= block[d - 1];
    Ints split = dims;
    split.insert(split.begin() + d + 1, block[d - 1]);
    dims[0] *= block[d - 1];
    x = kit::WithAxisMoved(x.Reshaped(split), d + 1, 0).Reshaped(dims);
  }
  return x;
}

Lowered LowerBatchToSpace(const Site& in) {
  const Ints& block = in.List("block_shape");
  const Ints& crops = in.List("crops");
  MISFOLD_RETURN_IF_ERROR(RequireBlocks(in, crops));
  Value x = in[0];
  for (int64_t d = 1; d <= std::ssize(block) && x; ++d) {
    Ints dims = x.dims();
    dims[0] /= block[d - 1];
    const Ints split = Concat({block[d - 1]}, dims);
    dims[d] *= block[d - 1];
    x = kit::WithAxisMoved(x.Reshaped(split), 0, d + 1)
            .Reshaped(dims)
            .Sliced(d, crops[d - 1], dims[d] - crops[block.size() + d - 1]);
  }
  return x;
}

Definition Moving(absl::string_view name, std::vector<AttributeSchema> fields,
                  decltype(Schema::lower) lower,
                  decltype(Schema::generate) generate = nullptr, int weight = 0,
                  OperandCount operands = {1}, TypeSet types = kAnyData) {
  return {name,  types,    operands, std::move(fields),
          lower, generate, weight,   Scaling::kShared};
}

Definition Counting(absl::string_view name, decltype(Definition::count) count,
                    Definition definition) {
  definition.count_name = name;
  definition.count = count;
  return definition;
}

// A quantized node has one result.
Definition Cutting(absl::string_view count_name, Definition definition) {
  definition.scaling = Scaling::kNever;
  return Counting(count_name, CountOfResults, std::move(definition));
}

}  // namespace

Definitions LayoutOps() {
  const AttributeSchema paddings = Pairs(PerAxis(1, "paddings"));
  const AttributeSchema block = AsInput(1, kit::Labels("block_shape"));
  return {
      {.name = "tfl.reshape",
       .types = kAnyData,
       .lower = [](const Site& in) -> Lowered {
         return in[0].Reshaped(in.node().shape.dims);
       },
       .generate = GenerateReshape,
       .weight = 18,
       .scaling = Scaling::kShared,
       .has_int16 = true,
       .shape_operand = 1,
       .refit = RefitAsCoreReshape,
       .undo = ReshapeBack},
      {.name = "tfl.transpose",
       .types = kAnyData,
       .fields = {AsInput(1, kit::AxisList("perm"))},
       .lower = [](const Site& in) -> Lowered {
         return in[0].Transposed(in.List("perm"));
       },
       .generate = GenerateTranspose,
       .weight = 22,
       .scaling = Scaling::kShared,
       .has_int16 = true,
       .undo = TransposeBack},
      {.name = "tfl.broadcast_to",
       .types = kAnyData,
       .lower = LowerBroadcast,
       .generate = GenerateBroadcast,
       .weight = 8,
       .shape_operand = 1},
      {.name = "tfl.fill",
       .types = kAnyData,
       .lower = LowerBroadcast,
       .shape_operand = 0},
      {"tfl.shape",
       kAnyData,
       {1},
       {},
       [](const Site& in) -> Lowered {
         const Ints dims = in[0].dims();
         return in[0].Literal(
             Tabulate(Shape(in.declared_type(), {std::ssize(dims)}),
                      [&](int64_t d) { return Element::Integer(dims[d]); }));
       }},
      Moving("tfl.squeeze", {kit::AxisList("squeeze_dims")}, LowerSqueeze,
             kit::GenerateAlone, 2),
      Moving("tfl.expand_dims", {AsInput(1, AxisOfResult())}, LowerPack,
             GenerateNewAxis, 3),
      Counting(
          "values_count",
          [](const Node& /*node*/, OperandShapes in) -> int64_t {
            return std::ssize(in);
          },
          Moving("tfl.pack", {AxisOfResult()}, LowerPack, GenerateNewAxis, 4,
                 {1, kAnyNumber}, kWideNumbers)),
      Moving("tfl.concatenation", {kit::OneAxis(0), Activation()},
             kit::LowerConcatenation, kit::GenerateConcatenation, 10,
             {1, kAnyNumber}),
      Cutting("num", Moving("tfl.unpack", {kit::OneAxis(0)}, LowerUnpack,
                            GenerateSplit, 2, {1}, kNumbers | kBool)),
      Cutting("", Moving("tfl.split",
                         {AsInput(0, kit::OneAxis(0)), Number("num_splits", 1)},
                         LowerSplit, GenerateSplit, 3, {1}, kWideNumbers)),
      Cutting("num_splits",
              Moving("tfl.split_v",
                     {AsInput(1, kit::ListOf("size_splits", FieldKind::kSize)),
                      AsInput(2, kit::OneAxis(0))},
                     LowerSplitV, GenerateSplit, 2, {1}, kWideNumbers)),
      Moving("tfl.pad", {paddings}, LowerPad, GeneratePad, 10, {1},
             kWideNumbers),
      Moving("tfl.padv2", {paddings}, LowerPad, GeneratePad, 4, {2},
             kWideNumbers),
      Moving("tfl.mirror_pad",
             {paddings, kit::Choice("mode", {"REFLECT", "SYMMETRIC"})},
             LowerMirrorPad, GeneratePad, 2, {1}, kWideNumbers),
      Moving(
          "tfl.tile", {PerAxis(1, "multiples", 1)},
          [](const Site& in) {
            return kit::Tiled(in[0], in.List("multiples"));
          },
          GenerateTile, 4),
      {.name = "tfl.reverse_v2",
       .types = kAnyData,
       .fields = {AsInput(1, kit::AxisList())},
       .lower = [](const Site& in) -> Lowered {
         return in[0].Core("reverse", {}, {.attributes = {in.List("axes")}});
       },
       .generate = GenerateReverse,
       .weight = 3,
       .undo = Repeat},
      Moving("tfl.space_to_depth", {Number("block_size", 1)}, LowerSpaceToDepth,
             GenerateBlocks, 2, {1}, kWideNumbers),
      Moving("tfl.depth_to_space", {Number("block_size", 1)}, LowerDepthToSpace,
             GenerateBlocks, 2, {1}, kWideNumbers),
      Moving("tfl.space_to_batch_nd",
             {block, Pairs(AsInput(2, kit::Labels("paddings")))},
             LowerSpaceToBatch),
      Moving("tfl.batch_to_space_nd",
             {block, Pairs(AsInput(2, kit::Labels("crops")))},
             LowerBatchToSpace),
  };
}

}  // namespace misfold::tfl
