// TOSA's ops that move elements.

#include "dialects/mlir/tosa/draws.h"
#include "ops/kit/axes.h"
#include "ops/kit/indices.h"

namespace misfold::tosa {
namespace {

absl::Status RequireOnePerAxis(const Site& in,
                               std::initializer_list<absl::string_view> names,
                               int64_t least) {
  MISFOLD_REQUIRE(in[0].rank() > 0, "it does not take a scalar");
  for (absl::string_view name : names) {
    MISFOLD_RETURN_IF_ERROR(RequireEntries(name, in.List(name), in[0].rank()));
    MISFOLD_REQUIRE(*absl::c_min_element(in.List(name)) >= least, name,
                    " must be at least ", least);
  }
  return absl::OkStatus();
}

Lowered LowerPad(const Site& in) {
  MISFOLD_RETURN_IF_ERROR(RequireOnePerAxis(in, {"low", "high"}, 0));
  MISFOLD_ASSIGN_OR_RETURN(const Value filler,
                           NumberIn(in, "pad_const", in[0].type()));
  return in[0].Core(
      "pad", {filler},
      {.attributes = {in.List("low"), in.List("high"), Ints(in[0].rank(), 0)}});
}

NodeId GeneratePad(const Op& op, Draft& draft, NodeId x) {
  const Shape shape = draft.shape(x);
  const int rank = shape.rank();
  const bool is_image = rank == 4 && draft.Percent(70);
  Ints low(rank, 0);
  Ints high(rank, 0);
  for (int d = 0; d < rank; ++d) {
    if (is_image ? d % 3 == 0 || draft.Percent(30) : !draft.IsBusy(d, rank))
      continue;
    low[d] = std::abs(draft.Amount());
    high[d] = std::abs(draft.Amount());
  }
  const double lowest = IsFloat(shape.type) && draft.Percent(60)
                            ? -FormatOf(shape.type).max
                            : -HUGE_VAL;
  const double other = SomeValue(shape.type, draft.random()).number(shape.type);
  const double filler = draft.random().Pick({0.0, 0.0, lowest, other});
  return Emit(
      op, draft, {MaybeConstant(draft, x)},
      {{"low", low}, {"high", high}, {"pad_const", {EncodeReal(filler)}}});
}

NodeId SlicePadAway(const Node& done, Draft& draft, NodeId x) {
  return Emit(*draft.ops().Find("tosa.slice"), draft, {x},
              {{"start", done.attributes[0]},
               {"size", draft.shape(done.operands[0]).dims}});
}

Lowered LowerSlice(const Site& in) {
  MISFOLD_RETURN_IF_ERROR(RequireOnePerAxis(in, {"start", "size"}, 0));
  Ints limit = in.List("start");
  for (int d = 0; d < in[0].rank(); ++d) limit[d] += in.List("size")[d];
  return in[0].Core(
      "slice", {},
      {.attributes = {in.List("start"), limit, Ints(in[0].rank(), 1)}});
}

void RefitSlice(Node& node, OperandShapes in) {
  Ints& start = FieldOf(node, "start");
  Ints& size = FieldOf(node, "size");
  const Ints& dims = in[0]->dims;
  if (start.size() != dims.size() || size.size() != dims.size()) return;
  for (size_t d = 0; d < dims.size(); ++d) {
    start[d] = std::min(start[d], dims[d] - 1);
    size[d] = std::min(size[d], dims[d] - start[d]);
  }
}

NodeId GenerateSlice(const Op& op, Draft& draft, NodeId x) {
  Ints size = draft.shape(x).dims;
  const int rank = static_cast<int>(size.size());
  Ints start(rank, 0);
  for (int d = 0; d < rank; ++d) {
    if (size[d] == 0 || !draft.IsBusy(d, rank)) continue;
    start[d] = draft.Percent(35) ? 0 : draft.random().Below(size[d]);
    size[d] -= start[d];
    if (draft.Percent(65)) size[d] = draft.random().Between(1, size[d]);
  }
  return Emit(op, draft, {MaybeConstant(draft, x)},
              {{"start", start}, {"size", size}});
}

Lowered LowerConcat(const Site& in) {
  std::vector<Value> others = in.operands();
  others.erase(others.begin());
  return in[0].Joined(in.Int("axis"), others);
}

NodeId GenerateConcat(const Op& op, Draft& draft, NodeId x) {
  Shape shape = draft.shape(x);
  if (shape.rank() == 0) return kNoNode;
  const int64_t axis = draft.Percent(70) ? draft.FocusAxis(shape.rank())
                                         : draft.random().Below(shape.rank());
  NodeIds parts = {MaybeConstant(draft, x)};
  for (int count = draft.random().Pick({0, 1, 1, 1, 2, 2}); count > 0;
       --count) {
    if (draft.Percent(50)) shape.dims[axis] = draft.random().Between(1, 3);
    parts.push_back(Partner(draft, parts[0], shape));
  }
  draft.random().Shuffle(parts);
  return Emit(op, draft, parts, {{"axis", {axis}}});
}

Lowered LowerTile(const Site& in) {
  MISFOLD_RETURN_IF_ERROR(RequireOnePerAxis(in, {"multiples"}, 1));
  return kit::Tiled(in[0], in.List("multiples"));
}

NodeId GenerateTile(const Op& op, Draft& draft, NodeId x) {
  const int rank = draft.shape(x).rank();
  Ints multiples(rank, 1);
  for (int d = 0; d < rank; ++d) {
    if (draft.IsBusy(d, rank)) multiples[d] = draft.random().Between(1, 3);
  }
  return Emit(op, draft, {MaybeConstant(draft, x)}, {{"multiples", multiples}});
}

Lowered LowerTranspose(const Site& in) {
  MISFOLD_RETURN_IF_ERROR(RequireOnePerAxis(in, {"perms"}, 0));
  return in[0].Transposed(in.List("perms"));
}

NodeId GenerateTranspose(const Op& op, Draft& draft, NodeId x) {
  Ints order = Sequence(draft.shape(x).rank());
  if (draft.Percent(90)) draft.random().Shuffle(order);
  return Emit(op, draft, {MaybeConstant(draft, x)}, {{"perms", order}});
}

NodeId TransposeBack(const Node& done, Draft& draft, NodeId x) {
  return Emit(*done.op, draft, {x},
              {{"perms", InversePermutation(done.attributes[0])}});
}

void RefitAsCoreReshape(Node& node, OperandShapes in) {
  node.op->table->Find("reshape")->refit(node, in);
}

NodeId GenerateReshape(const Op& op, Draft& draft, NodeId x) {
  Random& random = draft.random();
  Shape shape = draft.shape(x);
  Ints& dims = shape.dims;
  for (int64_t edits = random.Between(0, 2); edits >= 0; --edits) {
    auto* const place = dims.begin() + random.Below(shape.rank() + 1);
    const int64_t roll = random.Below(4);
    if (place == dims.end() || roll == 0) {
      dims.insert(place, 1);
    } else if (*place == 1) {
      dims.erase(place);
    } else if (*place % 2 == 0 && roll == 1) {
      *place /= 2;
      dims.insert(place, 2);
    } else if (roll == 2 && place != dims.begin()) {
      place[-1] *= *place;
      dims.erase(place);
    } else {
      std::swap(*place, dims[0]);
    }
  }
  return Emit(op, draft, {MaybeConstant(draft, x)}, {}, shape);
}

// Indices [N, W] into the middle axis of values [N, K, C], with one for each
// channel.
Lowered IndicesOfElements(Value values, Value indices) {
  MISFOLD_REQUIRE(values.rank() == 3 && indices.rank() == 2 &&
                      indices.type() == DType::kS32 &&
                      indices.size(0) == values.size(0),
                  "it takes values [N,K,C] and s32 indices [N,W]");
  MISFOLD_ASSIGN_OR_RETURN(
      const Value checked,
      kit::CheckedIndices(indices, values.size(1), /*from_end=*/false));
  return checked.Reshaped(Concat(indices.dims(), {1}))
      .BroadcastTo(Concat(indices.dims(), {values.size(2)}));
}

Lowered LowerGather(const Site& in) {
  MISFOLD_ASSIGN_OR_RETURN(const Value indices,
                           IndicesOfElements(in[0], in[1]));
  return kit::GatheredElements(in[0], indices, 1);
}

// A place may be written only once.
Lowered LowerScatter(const Site& in) {
  MISFOLD_ASSIGN_OR_RETURN(const Value indices,
                           IndicesOfElements(in[0], in[1]));
  MISFOLD_REQUIRE(in[1].size(1) <= in[0].size(1),
                  "it has more indices than places");
  MISFOLD_ASSIGN_OR_RETURN(
      const Value result, kit::ScatteredElements(in[0], indices, in[2], 1, ""));
  const Value one = indices.Scalar(1);
  MISFOLD_ASSIGN_OR_RETURN(
      const Value writes,
      kit::ScatteredElements(one.Scalar(0).BroadcastTo(in[0].dims()), indices,
                             one.BroadcastTo(indices.dims()), 1, "add"));
  return result.OnlyWhere(writes.Is(Direction::kLe, one));
}

NodeId GenerateGatherOrScatter(const Op& op, Draft& draft, NodeId x) {
  x = WithRank(draft, x, 3);
  const Shape shape = draft.shape(x);
  if (x == kNoNode || shape.element_count() == 0) return kNoNode;
  Ints order = Sequence(shape.dims[1]);
  if (draft.Percent(70)) draft.random().Shuffle(order);
  const int64_t count = draft.random().Between(1, shape.dims[1]);
  const NodeId indices = draft.Constant(Tabulate(
      Shape(DType::kS32, {shape.dims[0], count}),
      [&](int64_t i) { return Element::Integer(order[i % shape.dims[1]]); }));
  NodeIds operands = {MaybeConstant(draft, x), indices};
  if (op.min_operands == 3)
    operands.push_back(Partner(
        draft, x, Shape(shape.type, {shape.dims[0], count, shape.dims[2]})));
  return Emit(op, draft, operands);
}

AttributeSchema PerAxis(absl::string_view name, int64_t neutral,
                        FieldKind kind = FieldKind::kAmount) {
  AttributeSchema field = Amounts(name, neutral, kit::Entries::kLastAxes);
  field.kind = kind;
  return AsOperand(field);
}

}  // namespace

Definitions LayoutOps() {
  return {
      {"tosa.identity",
       kProfileTypes,
       1,
       {},
       [](const Site& in) -> Lowered { return in[0]; },
       GenerateOnOne,
       1},
      {"tosa.pad",
       kProfileTypes,
       1,
       {PerAxis("low", 0), PerAxis("high", 0), AsOperand(Number("pad_const"))},
       LowerPad,
       GeneratePad,
       24,
       nullptr,
       SlicePadAway},
      {"tosa.slice",
       kProfileTypes,
       1,
       {PerAxis("start", 0), PerAxis("size", 0, FieldKind::kSize)},
       LowerSlice,
       GenerateSlice,
       20,
       RefitSlice},
      {"tosa.concat",
       kProfileTypes & ~Only(DType::kS16),
       kAnyNumber,
       {kit::OneAxis(0)},
       LowerConcat,
       GenerateConcat,
       14},
      {"tosa.tile",
       kProfileTypes,
       1,
       {PerAxis("multiples", 1)},
       LowerTile,
       GenerateTile,
       7},
      {"tosa.reverse",
       kProfileTypes,
       1,
       {kit::OneAxis(0)},
       [](const Site& in) -> Lowered {
         return in[0].Core("reverse", {}, {.attributes = {in.List("axis")}});
       },
       GenerateOnAxis,
       7,
       nullptr,
       Repeat},
      {"tosa.transpose",
       kProfileTypes,
       1,
       {{.name = "perms", .type = kit::Type::kInts, .kind = FieldKind::kAxes}},
       LowerTranspose,
       GenerateTranspose,
       22,
       nullptr,
       TransposeBack,
       /*is_aligned=*/false},
      {"tosa.reshape",
       kProfileTypes,
       1,
       {},
       [](const Site& in) -> Lowered {
         return in[0].Reshaped(in.node().shape.dims);
       },
       GenerateReshape,
       14,
       RefitAsCoreReshape,
       nullptr,
       /*is_aligned=*/false},
      {.name = "tosa.gather",
       .domain = kInts | kReals,
       .operands = 2,
       .lower = LowerGather,
       .generate = GenerateGatherOrScatter,
       .weight = 3,
       .is_aligned = false},
      {.name = "tosa.scatter",
       .domain = kInts | kReals,
       .operands = 3,
       .lower = LowerScatter,
       .generate = GenerateGatherOrScatter,
       .weight = 2,
       .is_aligned = false},
  };
}

}  // namespace misfold::tosa
