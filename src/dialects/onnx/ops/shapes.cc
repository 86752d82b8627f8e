// Ops that rearrange a whole array, and those that give its shape.

#include "dialects/onnx/ops/families.h"
#include "dialects/onnx/ops/habits.h"
#include "ops/common.h"

namespace misfold::onnx_ops {
namespace {

Lowered LowerReshape(const Site& site) {
  Ints dims = site.List("shape");
  const bool allows_zero = site.Int("allowzero") != 0;
  for (int d = 0; d < std::ssize(dims); ++d) {
    if (dims[d] != 0 || allows_zero) continue;
    MISFOLD_REQUIRE(d < site[0].rank(), "there is no dimension ", d,
                    " to copy");
    dims[d] = site[0].size(d);
  }
  return ReshapedWithOpenSize(site[0], dims);
}

Lowered LowerFlatten(const Site& site) {
  const Ints dims = site[0].dims();
  const int64_t axis = site.Int("axis");
  MISFOLD_REQUIRE(axis >= 0 && axis <= site[0].rank(), "there is no axis ",
                  axis);
  return site[0].Reshaped({Product({dims.begin(), dims.begin() + axis}),
                           Product({dims.begin() + axis, dims.end()})});
}

Lowered LowerSqueeze(const Site& site) {
  MISFOLD_ASSIGN_OR_RETURN(const Ints axes, site.Axes("axes", site[0].rank()));
  Ints kept;
  for (int d = 0; d < site[0].rank(); ++d) {
    if (Has(axes, d) && site[0].size(d) == 1) continue;
    MISFOLD_REQUIRE(!Has(site.List("axes"), d), "dimension ", d,
                    " is not of size 1");
    kept.push_back(site[0].size(d));
  }
  return site[0].Reshaped(kept);
}

Lowered LowerTranspose(const Site& site) {
  MISFOLD_ASSIGN_OR_RETURN(Ints order, site.Axes("perm", site[0].rank()));
  if (site.List("perm").empty()) absl::c_reverse(order);
  return site[0].Transposed(order);
}

Lowered LowerShape(const Site& site) {
  const int64_t rank = site[0].rank();
  const auto place = [&](absl::string_view name) {
    return std::clamp<int64_t>(site.Int(name) + (site.Int(name) < 0 ? rank : 0),
                               0, rank);
  };
  const int64_t start = place("start");
  return site[0].Literal(Tabulate(
      Shape(DType::kS64, {std::max<int64_t>(place("end") - start, 0)}),
      [&](int64_t i) { return Element::Integer(site[0].size(start + i)); }));
}

// After its operand changed size, the largest size takes up the difference.
void RefitReshape(Node& node, OperandShapes in) {
  Ints& dims = node.attributes[0];
  if (!dims.empty() && *absl::c_min_element(dims) > 0 &&
      Product(dims) != in[0]->element_count())
    *absl::c_max_element(dims) = -1;
}

NodeId GenerateReshape(Recipe& r) {
  Ints dims = r.Regrouped(r.random().Pick({0, 1, 1, 1, 2, 3}));
  const bool allows_zero = r.Percent(Has(dims, 0) ? 70 : 15);
  for (size_t d = 0; !allows_zero && d < std::min(dims.size(), r.dims().size());
       ++d) {
    if (dims[d] == r.dims()[d] && r.Percent(25)) dims[d] = 0;
  }
  if (!dims.empty() && r.Percent(30))
    dims[r.random().Below(std::ssize(dims))] = -1;
  return r.Set("shape", dims).Set("allowzero", {allows_zero ? 1 : 0}).Add();
}

NodeId GenerateFlatten(Recipe& r) {
  return r.Set("axis", {r.random().Between(0, r.rank())}).Add();
}

NodeId GenerateSqueeze(Recipe& r) {
  Ints axes;
  for (int64_t d : r.draft().Permutation(r.rank())) {
    if (r.dims()[d] == 1 && r.Percent(70)) axes.push_back(d);
  }
  return r.Set("axes", axes).Add();
}

NodeId GenerateUnsqueeze(Recipe& r) {
  const int added = r.random().Pick({1, 1, 1, 2});
  Ints axes = Sequence(r.rank() + added);
  r.random().Shuffle(axes);
  axes.resize(added);
  return r.Set("axes", axes).Add();
}

NodeId GenerateTranspose(Recipe& r) {
  Ints order = r.draft().Permutation(r.rank());
  if (r.rank() >= 2 && r.Percent(60))
    std::swap(order[r.rank() - 1], order[r.rank() - 2]);
  return r.Set("perm", r.Percent(12) ? Ints() : order).Add();
}

NodeId GenerateExpand(Recipe& r) {
  Ints dims = r.Broadcastable(r.dims(), /*may_grow=*/true);
  for (int64_t& size : dims)
    size = size == 1 && r.Percent(25) ? r.draft().Extent() : size;
  return r.Set("shape", dims).Add();
}

NodeId GenerateTile(Recipe& r) {
  return r.rank() == 0 ? kNoNode : r.Set("repeats", r.Steps(r.rank())).Add();
}

NodeId GenerateShape(Recipe& r) {
  const bool is_part = r.Percent(40);
  const int64_t start = is_part ? r.draft().Amount() : 0;
  return r.Set("start", {start})
      .Set("end",
           {is_part && r.Percent(50) ? r.draft().Amount() : kMaxAttribute})
      .Add();
}

}  // namespace

std::vector<Schema> ShapeOps() {
  AttributeSchema new_axes = Required(AsInput(1, AxisList(), 13));
  new_axes.axes_of = kResult;

  return {
      {.name = "Reshape",
       .domain = kArrayTypes,
       .attributes = {SizesInput(Entries::kListedAxes), Flag("allowzero", 14)},
       .lower = LowerReshape,
       .generate = GenerateReshape,
       .weight = 50,
       .refit = RefitReshape},
      {.name = "Flatten",
       .domain = kArrayTypes,
       .attributes = {OneAxis(1)},
       .lower = LowerFlatten,
       .generate = GenerateFlatten,
       .weight = 8},
      {.name = "Squeeze",
       .domain = kArrayTypes,
       .attributes = {AsInput(1, AxisList(), 13)},
       .lower = LowerSqueeze,
       .generate = GenerateSqueeze,
       .weight = 14},
      {.name = "Unsqueeze",
       .domain = kArrayTypes,
       .attributes = {new_axes},
       .lower = [](const Site& s) -> Lowered {
         return WithNewAxes(s[0], s.List("axes"));
       },
       .generate = GenerateUnsqueeze,
       .weight = 18},
      {.name = "Transpose",
       .domain = kArrayTypes,
       .attributes = {AxisList("perm")},
       .lower = LowerTranspose,
       .generate = GenerateTranspose,
       .weight = 60},
      {.name = "Expand",
       .domain = kArrayTypes,
       .attributes = {SizesInput(Entries::kLastAxes)},
       .since = 8,
       .lower = [](const Site& s) -> Lowered {
         return s[0].BroadcastTo(s[0].CommonDims(s.List("shape")));
       },
       .generate = GenerateExpand,
       .weight = 14},
      {.name = "Tile",
       .domain = kArrayTypes,
       .attributes = {Required(AsInput(
           1, ListOf("repeats", FieldKind::kAmount, Entries::kListedAxes, 1)))},
       .since = 6,
       .lower = [](const Site& s) { return Tiled(s[0], s.List("repeats")); },
       .generate = GenerateTile,
       .weight = 5},
      {.name = "Shape",
       .domain = kArrayTypes,
       .attributes = {{.name = "start", .since = 15},
                      {.name = "end", .neutral = kMaxAttribute, .since = 15}},
       .lower = LowerShape,
       .generate = GenerateShape,
       .weight = 6},
      {.name = "Size",
       .domain = kArrayTypes,
       .lower = [](const Site& s) -> Lowered {
         return s[0].Literal(IntegerScalar(DType::kS64, s[0].count()));
       }},
  };
}

}  // namespace misfold::onnx_ops
