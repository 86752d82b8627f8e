// Ops that read, write or give indices.

#include "dialects/onnx/ops/families.h"
#include "dialects/onnx/ops/habits.h"

namespace misfold::onnx_ops {
namespace {

absl::string_view CombinerOf(const Site& site) {
  const absl::string_view reduction = site.Choice("reduction");
  if (reduction == "mul") return "multiply";
  if (reduction == "max") return "maximum";
  if (reduction == "min") return "minimum";
  return reduction == "add" ? reduction : "";
}

Lowered LowerGatherElements(const Site& site) {
  MISFOLD_ASSIGN_OR_RETURN(const Ints axis, site.Axes("axis", site[0].rank()));
  return GatheredElements(site[0], site[1], axis[0]);
}

Lowered LowerScatterElements(const Site& site) {
  MISFOLD_ASSIGN_OR_RETURN(const Ints axis, site.Axes("axis", site[0].rank()));
  return ScatteredElements(site[0], site[1], site[2], axis[0],
                           CombinerOf(site));
}

template <Extreme kExtreme>
Lowered LowerArgExtreme(const Site& site) {
  MISFOLD_ASSIGN_OR_RETURN(const Ints axis, site.Axes("axis", site[0].rank()));
  const Value index = IndexOfExtreme(site[0], axis[0], kExtreme,
                                     site.Int("select_last_index") != 0);
  return site.Int("keepdims") != 0 ? index : WithoutAxes(index, axis);
}

Value IsPlaceOf(Value index, int64_t axis, int64_t size) {
  return index.Iota(size).As(DType::kS64).Along(axis, index.rank()) == index;
}

Lowered LowerHardmax(const Site& site) {
  const Value x = site[0];
  MISFOLD_ASSIGN_OR_RETURN(const Ints axis, site.Axes("axis", x.rank()));
  if (x.count() == 0) return x;
  const Value index = IndexOfExtreme(x, axis[0], Extreme::kLargest);
  return IsPlaceOf(index, axis[0], x.size(axis[0])).As(x.type());
}

// An index out of range gives a row with no "on" value.
Lowered LowerOneHot(const Site& site) {
  const int64_t depth = site.Int("depth");
  MISFOLD_REQUIRE(depth > 0 && site[1].dims() == Ints{2},
                  "it needs a positive depth, and two values");
  const Value given = WithNewAxes(site[0].As(DType::kS64), site.List("axis"));
  return IsPlaceOf(UnlessNegative(given, given + static_cast<double>(depth)),
                   site.Int("axis"), depth)
      .Choose(site[1].Sliced(0, 1, 2), site[1].Sliced(0, 0, 1));
}

Lowered LowerTopK(const Site& site) {
  MISFOLD_ASSIGN_OR_RETURN(const Ints axis, site.Axes("axis", site[0].rank()));
  const int64_t count = site.Int("k");
  MISFOLD_REQUIRE(count >= 0 && count <= site[0].size(axis[0]), "axis ",
                  axis[0], " does not have ", count, " elements");
  const Ranking ranking =
      Ranked(site[0], axis[0],
             site.Int("largest") != 0 ? Extreme::kLargest : Extreme::kSmallest);
  const auto first = [&](Value all) {
    const Value top = all.Sliced(axis[0], 0, count);
    // Unsorted, each place may hold any of them.
    return site.Int("sorted") != 0 ? top
                                   : top.Or(top.Reduced("minimum", axis))
                                         .Or(top.Reduced("maximum", axis));
  };
  return site.Results({first(ranking.values), first(ranking.indices)});
}

// Indices are mostly in range from the start, and now and then from the end.
NodeId AddIndexed(Recipe& r, const Ints& index_dims, const Ints& bounds,
                  const Ints& update_dims) {
  NodeIds operands = {
      r.x(), r.Indices(Shape(DType::kS64, index_dims), bounds,
                       /*from_end_percent=*/25, /*in_order=*/r.Percent(40))};
  if (r.op().min_operands == 3)
    operands.push_back(r.draft().Operand(Shape(r.type(), update_dims)));
  return r.Vary("reduction", 45).Add(operands);
}

NodeId GenerateByElements(Recipe& r) {
  Ints dims = r.dims();
  if (dims.empty() || Has(dims, 0)) return kNoNode;
  const int axis = r.Axis();
  const int64_t bound = dims[axis];
  if (r.Percent(60)) dims[axis] = r.random().Between(1, bound);
  return AddIndexed(r.Set("axis", {axis}), dims, {bound}, dims);
}

NodeId GenerateBySlices(Recipe& r) {
  const Ints dims = r.dims();
  if (dims.empty() || Has(dims, 0)) return kNoNode;
  const int64_t length =
      r.Percent(60) ? 1 : r.random().Between(1, std::ssize(dims));
  const int64_t count = r.Percent(50) ? dims[0] : r.draft().Extent();
  return AddIndexed(r, {count, length}, {dims.begin(), dims.begin() + length},
                    Concat({count}, {dims.begin() + length, dims.end()}));
}

NodeId GenerateTopK(Recipe& r) {
  if (r.rank() == 0 || r.shape().element_count() == 0) return kNoNode;
  const int axis = r.Axis();
  return r.Set("axis", {axis})
      .Set("k", {r.random().Between(1, r.dims()[axis])})
      .Set(kOutputCount, {2})
      .Vary("largest", 40)
      .Add();
}

int LeastOpsetOfScatter(const Node& node, OperandShapes /*in*/) {
  constexpr std::array kByReduction = {0, 16, 16, 18, 18};
  return kByReduction[node.attribute(FieldNamed(*node.op, "reduction"))];
}

Schema Indexed(absl::string_view name, int operands,
               std::vector<AttributeSchema> attributes,
               decltype(Schema::lower) lower,
               decltype(Schema::generate) generate) {
  const bool writes = operands == 3;
  if (writes)
    attributes.push_back(
        Choice("reduction", {"none", "add", "mul", "max", "min"}));
  return {.name = name,
          .operands = {operands},
          .domain = kArrayTypes,
          .attributes = std::move(attributes),
          .since = 11,
          .lower = lower,
          .generate = generate,
          .weight = 4,
          .least_opset = writes ? LeastOpsetOfScatter : nullptr,
          .may_stop = true};
}

Schema ArgExtreme(absl::string_view name, decltype(Schema::lower) lower) {
  return {.name = name,
          .domain = kNumberTypes,
          .attributes = {OneAxis(0), SetFlag("keepdims"),
                         Flag("select_last_index", 12)},
          .lower = lower,
          .generate = GenerateAlongAxis,
          .weight = 3};
}

}  // namespace

std::vector<Schema> IndexedOps() {
  AttributeSchema k =
      Required(AsInput(1, {"k", Type::kInt, FieldKind::kSize}, 10));
  k.is_vector = true;
  AttributeSchema new_axis = OneAxis(-1);
  new_axis.axes_of = kResult;
  return {
      Indexed("GatherElements", 2, {OneAxis(0)}, LowerGatherElements,
              GenerateByElements),
      Indexed("ScatterElements", 3, {OneAxis(0)}, LowerScatterElements,
              GenerateByElements),
      Indexed(
          "GatherND", 2, {Since(12, Label("batch_dims"))},
          [](const Site& s) {
            return GatheredSlices(s[0], s[1], s.Int("batch_dims"));
          },
          GenerateBySlices),
      Indexed(
          "ScatterND", 3, {},
          [](const Site& s) {
            return ScatteredSlices(s[0], s[1], s[2], CombinerOf(s));
          },
          GenerateBySlices),
      {.name = "Scatter",
       .operands = {3},
       .domain = kArrayTypes,
       .attributes = {OneAxis(0)},
       .since = 9,
       .lower = LowerScatterElements,
       .may_stop = true,
       .last_opset = UpToOpset<10>},
      ArgExtreme("ArgMax", LowerArgExtreme<Extreme::kLargest>),
      ArgExtreme("ArgMin", LowerArgExtreme<Extreme::kSmallest>),
      {.name = "Hardmax",
       .attributes = {OneAxis(-1)},
       .since = 13,
       .lower = LowerHardmax,
       .generate = GenerateAlongAxis,
       .weight = 1},
      {.name = "OneHot",
       .operands = {2},
       .domain = kNumberTypes,
       .attributes = {new_axis, Required(AsInput(1, {"depth", Type::kInt,
                                                     FieldKind::kSize}))},
       .since = 9,
       .lower = LowerOneHot},
      {.name = "TopK",
       .domain = kNumberTypes,
       .attributes = {OneAxis(-1), k, SetFlag("largest", 11),
                      SetFlag("sorted", 11), OutputCount()},
       .lower = LowerTopK,
       .generate = GenerateTopK,
       .weight = 2},
  };
}

}  // namespace misfold::onnx_ops
