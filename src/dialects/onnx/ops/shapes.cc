// Ops that rearrange a whole array, and those that give its shape.

#include "dialects/onnx/ops/families.h"
#include "dialects/onnx/ops/recipe.h"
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

NodeId GenerateReshape(const Op& op, Draft& draft, NodeId x) {
  Random& random = draft.random();
  const Ints old_dims = draft.shape(x).dims;
  Ints dims = old_dims;
  for (int changes = random.Pick({0, 1, 1, 1, 2, 3}); changes > 0; --changes) {
    const int64_t d = random.Between(0, std::ssize(dims));
    if (d + 1 < std::ssize(dims) && draft.Percent(55)) {
      dims[d] *= dims[d + 1];
      dims.erase(dims.begin() + d + 1);
    } else if (d < std::ssize(dims) && dims[d] % 2 == 0 && draft.Percent(70)) {
      dims[d] /= 2;
      dims.insert(dims.begin() + d + random.Below(2), 2);
    } else {
      dims.insert(dims.begin() + d, 1);
    }
  }
  if (draft.Percent(15)) random.Shuffle(dims);
  const bool allows_zero = draft.Percent(Has(dims, 0) ? 70 : 15);
  for (size_t d = 0; !allows_zero && d < std::min(dims.size(), old_dims.size());
       ++d) {
    if (dims[d] == old_dims[d] && draft.Percent(25)) dims[d] = 0;
  }
  if (!dims.empty() && draft.Percent(30))
    dims[random.Below(std::ssize(dims))] = -1;
  return Recipe(op, draft)
      .Set("shape", dims)
      .Set("allowzero", {allows_zero ? 1 : 0})
      .Add({x});
}

NodeId GenerateFlatten(const Op& op, Draft& draft, NodeId x) {
  return Recipe(op, draft)
      .Set("axis", {draft.random().Between(0, draft.shape(x).rank())})
      .Add({x});
}

NodeId GenerateSqueeze(const Op& op, Draft& draft, NodeId x) {
  const Shape shape = draft.shape(x);
  Ints axes;
  for (int64_t d : draft.Permutation(shape.rank())) {
    if (shape.dims[d] == 1 && draft.Percent(70)) axes.push_back(d);
  }
  return Recipe(op, draft).Set("axes", axes).Add({x});
}

NodeId GenerateUnsqueeze(const Op& op, Draft& draft, NodeId x) {
  const int added = draft.random().Pick({1, 1, 1, 2});
  Ints axes = Sequence(draft.shape(x).rank() + added);
  draft.random().Shuffle(axes);
  axes.resize(added);
  return Recipe(op, draft).Set("axes", axes).Add({x});
}

NodeId GenerateTranspose(const Op& op, Draft& draft, NodeId x) {
  const int rank = draft.shape(x).rank();
  Ints order = draft.Permutation(rank);
  if (rank >= 2 && draft.Percent(60))
    std::swap(order[rank - 1], order[rank - 2]);
  return Recipe(op, draft)
      .Set("perm", draft.Percent(12) ? Ints() : order)
      .Add({x});
}

NodeId GenerateExpand(const Op& op, Draft& draft, NodeId x) {
  Ints dims =
      BroadcastableDims(draft, draft.shape(x).dims, /*may_add_axes=*/true);
  for (int64_t& size : dims)
    size = size == 1 && draft.Percent(25) ? draft.Extent() : size;
  return Recipe(op, draft).Set("shape", dims).Add({x});
}

NodeId GenerateTile(const Op& op, Draft& draft, NodeId x) {
  Ints repeats(draft.shape(x).rank());
  for (int64_t& count : repeats) count = draft.Step();
  return repeats.empty() ? kNoNode
                         : Recipe(op, draft).Set("repeats", repeats).Add({x});
}

NodeId GenerateShape(const Op& op, Draft& draft, NodeId x) {
  const bool is_part = draft.Percent(40);
  const int64_t start = is_part ? draft.Amount() : 0;
  return Recipe(op, draft)
      .Set("start", {start})
      .Set("end",
           {is_part && draft.Percent(50) ? draft.Amount() : kMaxAttribute})
      .Add({x});
}

AttributeSchema SizesInput(Entries entries) {
  return {.name = "shape",
          .type = Type::kInts,
          .kind = FieldKind::kSize,
          .entries = entries,
          .required = true,
          .input = 1};
}

}  // namespace

std::vector<Schema> ShapeOps() {
  AttributeSchema new_axes = AxesInput(1, 13);
  new_axes.axes_of = kResult;
  new_axes.required = true;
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
       .attributes = {AxesInput(1, 13)},
       .lower = LowerSqueeze,
       .generate = GenerateSqueeze,
       .weight = 14},
      {.name = "Unsqueeze",
       .domain = kArrayTypes,
       .attributes = {new_axes},
       .lower = [](const Site& s) { return WithNewAxes(s[0], s.List("axes")); },
       .generate = GenerateUnsqueeze,
       .weight = 18},
      {.name = "Transpose",
       .domain = kArrayTypes,
       .attributes = {{.name = "perm",
                       .type = Type::kInts,
                       .kind = FieldKind::kAxes}},
       .lower = LowerTranspose,
       .generate = GenerateTranspose,
       .weight = 60},
      {.name = "Expand",
       .domain = kArrayTypes,
       .attributes = {SizesInput(Entries::kLastAxes)},
       .lower = [](const Site& s) -> Lowered {
         return s[0].BroadcastTo(s[0].CommonDims(s.List("shape")));
       },
       .generate = GenerateExpand,
       .weight = 14},
      {.name = "Tile",
       .domain = kArrayTypes,
       .attributes = {{.name = "repeats",
                       .type = Type::kInts,
                       .neutral = 1,
                       .entries = Entries::kListedAxes,
                       .required = true,
                       .input = 1}},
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
         return s[0].Literal(Tensor::Filled(Shape(DType::kS64),
                                            Element::Integer(s[0].count())));
       }},
  };
}

}  // namespace misfold::onnx_ops
