// TOSA's ops that move elements.

#include "dialects/mlir/tosa/habits.h"
#include "ops/kit/axes.h"
#include "ops/kit/functions.h"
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
  const Value filler = NumberIn(in, "pad_const", in[0].type());
  return in[0].Core(
      "pad", {filler},
      {.attributes = {in.List("low"), in.List("high"), Ints(in[0].rank(), 0)}});
}

NodeId GeneratePad(Recipe& r) {
  const bool is_image = r.rank() == 4 && r.Percent(70);
  Ints low(r.rank(), 0);
  Ints high(r.rank(), 0);
  for (int d = 0; d < r.rank(); ++d) {
    if (is_image ? d % 3 == 0 || r.Percent(30) : !r.draft().IsBusy(d, r.rank()))
      continue;
    low[d] = std::abs(r.draft().Amount());
    high[d] = std::abs(r.draft().Amount());
  }
  const double lowest =
      IsFloat(r.type()) && r.Percent(60) ? -FormatOf(r.type()).max : -HUGE_VAL;
  const double other = SomeValue(r.type(), r.random()).number(r.type());
  const double filler = r.random().Pick({0.0, 0.0, lowest, other});
  return r.Set("low", low)
      .Set("high", high)
      .Set("pad_const", {EncodeReal(filler)})
      .Add();
}

NodeId SlicePadAway(const Node& done, Draft& draft, NodeId x) {
  return Recipe(*draft.ops().Find("tosa.slice"), draft, x)
      .Set("start", done.attributes[0])
      .Set("size", draft.shape(done.operands[0]).dims)
      .Add({x});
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
  kit::FitBox(in[0]->dims, FieldOf(node, "start"), FieldOf(node, "size"));
}

NodeId GenerateSlice(Recipe& r) {
  Ints size = r.dims();
  Ints start(r.rank(), 0);
  for (int d = 0; d < r.rank(); ++d) {
    if (size[d] == 0 || !r.draft().IsBusy(d, r.rank())) continue;
    start[d] = r.Percent(35) ? 0 : r.random().Below(size[d]);
    size[d] -= start[d];
    if (r.Percent(65)) size[d] = r.random().Between(1, size[d]);
  }
  return r.Set("start", start).Set("size", size).Add();
}

Lowered LowerTile(const Site& in) {
  MISFOLD_RETURN_IF_ERROR(RequireOnePerAxis(in, {"multiples"}, 1));
  return kit::Tiled(in[0], in.List("multiples"));
}

NodeId GenerateTile(Recipe& r) {
  Ints multiples(r.rank(), 1);
  for (int d = 0; d < r.rank(); ++d) {
    if (r.draft().IsBusy(d, r.rank())) multiples[d] = r.random().Between(1, 3);
  }
  return r.Set("multiples", multiples).Add();
}

Lowered LowerTranspose(const Site& in) {
  MISFOLD_RETURN_IF_ERROR(RequireOnePerAxis(in, {"perms"}, 0));
  return in[0].Transposed(in.List("perms"));
}

NodeId GenerateTranspose(Recipe& r) {
  Ints order = Sequence(r.rank());
  if (r.Percent(90)) r.random().Shuffle(order);
  return r.Set("perms", order).Add();
}

NodeId TransposeBack(const Node& done, Draft& draft, NodeId x) {
  return Recipe(*done.op, draft, x)
      .Set("perms", InversePermutation(done.attributes[0]))
      .Add({x});
}

void RefitAsCoreReshape(Node& node, OperandShapes in) {
  node.op->table->Find("reshape")->refit(node, in);
}

NodeId GenerateReshape(Recipe& r) {
  const int changes = r.Percent(10) ? 0 : r.random().Pick({1, 2, 3});
  return r.Gives(Shape(r.type(), r.Regrouped(changes))).Add();
}

// Indices [N, W] into the middle axis of values [N, K, C], with one for each
// channel.
Value IndicesOfElements(Value values, Value indices) {
  MISFOLD_ENSURE(values,
                 values.rank() == 3 && indices.rank() == 2 &&
                     indices.type() == DType::kS32 &&
                     indices.size(0) == values.size(0),
                 "it takes values [N,K,C] and s32 indices [N,W]");
  const Value checked =
      kit::CheckedIndices(indices, values.size(1), /*from_end=*/false);
  return checked.Reshaped(Concat(indices.dims(), {1}))
      .BroadcastTo(Concat(indices.dims(), {values.size(2)}));
}

Lowered LowerGather(const Site& in) {
  return kit::GatheredElements(in[0], IndicesOfElements(in[0], in[1]), 1);
}

// A place may be written only once.
Lowered LowerScatter(const Site& in) {
  const Value indices = IndicesOfElements(in[0], in[1]);
  MISFOLD_REQUIRE(in[1].size(1) <= in[0].size(1),
                  "it has more indices than places");
  MISFOLD_ASSIGN_OR_RETURN(
      const Value result, kit::ScatteredElements(in[0], indices, in[2], 1, ""));
  const Value one = indices.Scalar(1);
  MISFOLD_ASSIGN_OR_RETURN(
      const Value writes,
      kit::ScatteredElements(one.Scalar(0).BroadcastTo(in[0].dims()), indices,
                             one.BroadcastTo(indices.dims()), 1, "add"));
  return result.OnlyWhere(writes <= one);
}

NodeId GenerateGatherOrScatter(Recipe& r) {
  if (!TryRank(r, 3) || r.shape().element_count() == 0) return kNoNode;
  Ints order = Sequence(r.dims()[1]);
  if (r.Percent(70)) r.random().Shuffle(order);
  const int64_t count = r.random().Between(1, r.dims()[1]);
  const NodeId indices = r.draft().Constant(Tabulate(
      Shape(DType::kS32, {r.dims()[0], count}),
      [&](int64_t i) { return Element::Integer(order[i % r.dims()[1]]); }));
  NodeIds operands = {r.First(), indices};
  if (r.op().min_operands == 3)
    operands.push_back(
        r.Partner(Shape(r.type(), {r.dims()[0], count, r.dims()[2]})));
  return r.Add(operands);
}

AttributeSchema PerAxis(absl::string_view name, int64_t neutral,
                        FieldKind kind = FieldKind::kAmount) {
  return AsOperand(kit::ListOf(name, kind, kit::Entries::kLastAxes, neutral));
}

}  // namespace

Definitions LayoutOps() {
  return {
      {.name = "tosa.identity",
       .lower = kit::LowerWith<kit::Itself>,
       .generate = kit::GenerateAlone,
       .weight = 1},
      {.name = "tosa.pad",
       .fields = {PerAxis("low", 0), PerAxis("high", 0),
                  AsOperand(Number("pad_const"))},
       .lower = LowerPad,
       .generate = GeneratePad,
       .weight = 24,
       .undo = SlicePadAway},
      {.name = "tosa.slice",
       .fields = {PerAxis("start", 0), PerAxis("size", 0, FieldKind::kSize)},
       .lower = LowerSlice,
       .generate = GenerateSlice,
       .weight = 20,
       .refit = RefitSlice},
      {.name = "tosa.concat",
       .domain = kProfileTypes & ~Only(DType::kS16),
       .operands = kAnyNumber,
       .fields = {kit::OneAxis(0)},
       .lower = kit::LowerConcatenation,
       .generate = kit::GenerateConcatenation,
       .weight = 14},
      {.name = "tosa.tile",
       .fields = {PerAxis("multiples", 1)},
       .lower = LowerTile,
       .generate = GenerateTile,
       .weight = 7},
      {.name = "tosa.reverse",
       .fields = {kit::OneAxis(0)},
       .lower = [](const Site& in) -> Lowered {
         return in[0].Core("reverse", {}, {.attributes = {in.List("axis")}});
       },
       .generate = kit::GenerateAlongAxis,
       .weight = 7,
       .undo = Repeat},
      {.name = "tosa.transpose",
       .fields = {kit::AxisList("perms")},
       .lower = LowerTranspose,
       .generate = GenerateTranspose,
       .weight = 22,
       .undo = TransposeBack,
       .is_aligned = false},
      {.name = "tosa.reshape",
       .lower = [](const Site& in) -> Lowered {
         return in[0].Reshaped(in.node().shape.dims);
       },
       .generate = GenerateReshape,
       .weight = 14,
       .refit = RefitAsCoreReshape,
       .is_aligned = false},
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
