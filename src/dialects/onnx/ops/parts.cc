// Ops that take parts of arrays, or put parts together: Pad, Slice, Split,
// Concat and Gather.

#include "dialects/onnx/ops/families.h"
#include "dialects/onnx/ops/habits.h"
#include "ops/common.h"

namespace misfold::onnx_ops {
namespace {

Border BorderNamed(absl::string_view mode) {
  if (mode == "edge") return Border::kEdge;
  return mode == "wrap" ? Border::kWrap : Border::kReflect;
}

Lowered PaddedAsStated(const Site& site, Value filler) {
  Value x = site[0];
  MISFOLD_ASSIGN_OR_RETURN(const Ints axes, site.Axes("axes", x.rank()));
  const Ints& pads = site.List("pads");
  MISFOLD_RETURN_IF_ERROR(RequireEntries("pads", pads, 2 * std::ssize(axes)));
  MISFOLD_REQUIRE(!filler || (filler.count() == 1 && filler.type() == x.type()),
                  "constant_value must be a scalar of the data's type");
  Attributes padding(3, Ints(x.rank(), 0));
  for (size_t k = 0; k < axes.size(); ++k) {
    const int64_t low = padding[0][axes[k]] = pads[k];
    const int64_t high = padding[1][axes[k]] = pads[axes.size() + k];
    const bool copies = site.Choice("mode") != "constant";
    const int64_t growth =
        copies ? std::min<int64_t>(low, 0) + std::min<int64_t>(high, 0)
               : low + high;
    MISFOLD_REQUIRE(x.size(axes[k]) + growth >= 0,
                    "it crops more than all of dimension ", axes[k]);
    if (!copies) continue;
    MISFOLD_ASSIGN_OR_RETURN(
        x, PaddedByCopying(x, BorderNamed(site.Choice("mode")), axes[k], low,
                           high));
  }
  if (site.Choice("mode") != "constant") return x;
  return x.Core("pad", {filler ? filler.Reshaped({}) : x.Scalar(0)},
                {.attributes = std::move(padding)});
}

Lowered LowerSlice(const Site& site) {
  Value x = site[0];
  const Ints& starts = site.List("starts");
  const Ints axes = site.List("axes").empty() ? Sequence(std::ssize(starts))
                                              : site.List("axes");
  MISFOLD_RETURN_IF_ERROR(RequireAxes("axes", axes, x.rank()));
  for (const char* name : {"starts", "ends"})
    MISFOLD_RETURN_IF_ERROR(
        RequireEntries(name, site.List(name), std::ssize(axes)));
  MISFOLD_ASSIGN_OR_RETURN(const Ints steps,
                           site.ListOr("steps", std::ssize(axes), 1));
  for (size_t k = 0; k < axes.size(); ++k) {
    MISFOLD_REQUIRE(steps[k] != 0, "a step is zero");
    x = SlicedAsInPython(x, axes[k], starts[k], site.List("ends")[k], steps[k]);
  }
  return x;
}

Lowered LowerSplit(const Site& site) {
  const Value x = site[0];
  MISFOLD_ASSIGN_OR_RETURN(const Ints axis, site.Axes("axis", x.rank()));
  const int64_t size = x.size(axis[0]);
  const int64_t count = site.Int(kOutputCount);
  constexpr int64_t kMostParts = 1 << 16;
  MISFOLD_REQUIRE(count >= 1 && count <= kMostParts, "it cannot have ", count,
                  " outputs");
  MISFOLD_ASSIGN_OR_RETURN(
      Ints sizes, site.ListOr("split", count, (size + count - 1) / count));
  if (site.List("split").empty()) {
    sizes.back() = size - (count - 1) * sizes[0];
    MISFOLD_REQUIRE(sizes.back() >= 0, size, " elements do not make ", count,
                    " parts");
  }
  std::vector<Value> parts;
  int64_t start = 0;
  for (int64_t length : sizes) {
    parts.push_back(x.Sliced(axis[0], start, start + length));
    start += length;
  }
  MISFOLD_REQUIRE(start == size, "its parts add up to ", start, ", not ", size);
  return site.Results(parts);
}

Lowered LowerGather(const Site& site) {
  MISFOLD_ASSIGN_OR_RETURN(const Ints axis, site.Axes("axis", site[0].rank()));
  return site[0].Taken(axis[0], CheckedIndices(site[1], site[0].size(axis[0])));
}

NodeId GenerateOnnxPad(Recipe& r) {
  Ints axes = Sequence(r.rank());
  const bool lists_axes = r.Percent(12);
  if (lists_axes) axes = r.draft().SomeAxes(r.rank());
  // Images are padded along their spatial axes.
  const int first_axis = r.rank() > 2 && r.Percent(80) ? 2 : 0;
  Ints pads(2 * axes.size(), 0);
  for (size_t k = 0; k < pads.size(); ++k) {
    const auto axis = static_cast<int>(axes[k % axes.size()]);
    if (axis >= first_axis &&
        (first_axis > 0 || r.draft().IsBusy(axis, r.rank())))
      pads[k] =
          r.Percent(60) ? std::abs(r.draft().Amount()) : r.draft().Amount();
  }
  const Shape scalar(r.type());
  const NodeId value = r.Percent(55) ? kLeftOut : r.draft().Leaf(scalar);
  return r.Set("pads", pads)
      .Set("axes", lists_axes ? axes : Ints())
      .Vary("mode", 18)
      .Add({r.x(), value});
}

NodeId GenerateOnnxSlice(Recipe& r) {
  const bool lists_axes = r.Percent(80);
  Ints axes = lists_axes ? r.draft().SomeAxes(r.rank()) : Sequence(r.rank());
  if (axes.empty()) return kNoNode;
  if (lists_axes) r.random().Shuffle(axes);
  Ints starts;
  Ints ends;
  Ints steps;
  for (int64_t axis : axes) {
    const int64_t size = r.dims()[axis];
    const bool backwards = r.Percent(12);
    starts.push_back(backwards ? -1 - std::abs(r.draft().Amount())
                               : r.draft().Amount());
    ends.push_back(backwards ? r.random().Pick<int64_t>({-kMaxAttribute, 0})
                             : r.random().Pick<int64_t>({kMaxAttribute, size,
                                                         size, size - 1, -1,
                                                         starts.back() + 1}));
    steps.push_back(backwards ? -r.draft().Step() : r.draft().Step());
  }
  if (AllAre(steps, 1) && r.Percent(50)) steps.clear();
  return r.Set("starts", starts)
      .Set("ends", ends)
      .Set("axes", lists_axes ? axes : Ints())
      .Set("steps", steps)
      .Add();
}

NodeId GenerateSplit(Recipe& r) {
  if (r.rank() == 0) return kNoNode;
  const int axis = r.Axis();
  const int64_t first =
      r.random().Between(1, std::max<int64_t>(r.dims()[axis] - 1, 1));
  const Ints sizes = first >= r.dims()[axis]
                         ? Ints{first}
                         : Ints{first, r.dims()[axis] - first};
  return r.Set("axis", {axis})
      .Set("split", r.Percent(65) ? sizes : Ints())
      .Set(kOutputCount, {std::ssize(sizes)})
      .Add();
}

NodeId GenerateOnnxGather(Recipe& r) {
  if (r.rank() == 0) return kNoNode;
  const int axis = r.Axis();
  const int64_t size = r.dims()[axis];
  const Shape indices(r.Percent(75) ? DType::kS64 : DType::kS32,
                      r.draft().Dims(r.random().Pick({0, 0, 1, 1, 2})));
  const NodeId chosen = r.Indices(indices, {size}, /*from_end_percent=*/100);
  return r.Set("axis", {axis}).Add({r.x(), chosen});
}

AttributeSchema ListInput(absl::string_view name, int input, FieldKind kind,
                          int64_t neutral = 0) {
  return AsInput(input, ListOf(name, kind, Entries::kListedAxes, neutral));
}

}  // namespace

std::vector<Schema> PartOps() {
  AttributeSchema pads = ListInput("pads", 1, FieldKind::kAmount);
  pads.is_pairs = true;
  AttributeSchema stated_pads = pads;
  stated_pads.input = -1;

  AttributeSchema starts = ListInput("starts", 1, FieldKind::kAmount);
  AttributeSchema ends = ListInput("ends", 2, FieldKind::kSize);
  AttributeSchema steps = ListInput("steps", 4, FieldKind::kAmount, 1);
  starts.required = ends.required = true;
  starts.input_since = ends.input_since = steps.since = 10;

  return {
      {.name = "Pad",
       .operands = {1, 2},
       .domain = kArrayTypes,
       .attributes = {Choice("mode", {"constant", "edge", "reflect", "wrap"}),
                      pads, Since(18, AsInput(3, AxisList()))},
       .since = 11,
       .lower = [](const Site& s) { return PaddedAsStated(s, s[1]); },
       .generate = GenerateOnnxPad,
       .weight = 55,
       .least_opset =
           [](const Node& node, OperandShapes /*in*/) {
             return node.op->fields[0].choices[node.attribute(0)] == "wrap" ? 19
                                                                            : 0;
           },
       .older = "Pad-2"},
      {.name = "Pad-2",
       .attributes = {Choice("mode", {"constant", "edge", "reflect"}),
                      stated_pads, Real("value", 0)},
       .since = 2,
       .lower =
           [](const Site& s) {
             return PaddedAsStated(s, s[0].Scalar(s.Real("value")));
           },
       .last_opset = UpToOpset<10>},
      {.name = "Slice",
       .domain = kArrayTypes,
       .attributes = {starts, ends, AsInput(3, AxisList(), 10), steps},
       .lower = LowerSlice,
       .generate = GenerateOnnxSlice,
       .weight = 35},
      {.name = "Split",
       .domain = kArrayTypes,
       .attributes = {OneAxis(0),
                      AsInput(1, ListOf("split", FieldKind::kSize), 13),
                      OutputCount()},
       .ignored = {"num_outputs"},
       .lower = LowerSplit,
       .generate = GenerateSplit,
       .weight = 8,
       .least_opset =
           [](const Node& node, OperandShapes in) {
             return node.attributes[1].empty() &&
                            in[0]->dims[node.attribute(0)] %
                                    node.attribute(2) !=
                                0
                        ? 18
                        : 0;
           }},
      {.name = "Concat",
       .operands = {1, kAnyNumber},
       .domain = kArrayTypes,
       .attributes = {Required(OneAxis(0))},
       .lower = LowerConcatenation,
       .generate = GenerateConcatenation,
       .weight = 22},
      {.name = "Gather",
       .operands = {2},
       .domain = kArrayTypes,
       .attributes = {OneAxis(0)},
       .lower = LowerGather,
       .generate = GenerateOnnxGather,
       .weight = 16,
       .may_stop = true},
  };
}

}  // namespace misfold::onnx_ops
