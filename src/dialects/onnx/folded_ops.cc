#include "dialects/onnx/folded_ops.h"

#include <cmath>
#include <map>

#include "dialects/onnx/tensor_proto.h"
#include "ops/common.h"
#include "value/enclosure.h"

namespace misfold {
namespace {

using FoldedOutputs = absl::StatusOr<NodeIds>;

FoldedOutputs AsConstants(Scope& scope, const Tensors& values) {
  NodeIds ids;
  for (const Tensor& value : values) {
    MISFOLD_ASSIGN_OR_RETURN(ids.emplace_back(),
                             scope.frame().AddConstant("Constant", value));
  }
  return ids;
}

Tensor IndexList(const Ints& numbers) {
  Tensor list = Tensor::ForNumbers(Shape(DType::kS64, {std::ssize(numbers)}));
  for (int64_t i = 0; i < list.size(); ++i)
    list.Set(i, Element::Integer(numbers[i]));
  return list;
}

int64_t IntegerOr(const onnx::NodeProto& node, absl::string_view name,
                  int64_t otherwise) {
  const onnx::AttributeProto* given = AttributeNamed(node, name);
  return given != nullptr ? given->i() : otherwise;
}

absl::StatusOr<Tensor> ValueOfConstant(const onnx::NodeProto& node) {
  MISFOLD_REQUIRE(node.attribute_size() == 1, "it needs one value");
  const onnx::AttributeProto& value = node.attribute(0);
  if (value.name() == "value") return TensorFromProto(value.t());
  if (value.name() == "value_float")
    return Tensor::Of(Shape(DType::kF32), {value.f()});
  if (value.name() == "value_floats")
    return Tensor::Of(
        Shape(DType::kF32, {value.floats_size()}),
        std::vector<double>(value.floats().begin(), value.floats().end()));
  if (value.name() == "value_int") return IntegerScalar(DType::kS64, value.i());
  if (value.name() == "value_ints")
    return IndexList({value.ints().begin(), value.ints().end()});
  return Unsupported("misfold has no " + value.name());
}

FoldedOutputs FoldConstant(Scope& scope, const onnx::NodeProto& node) {
  MISFOLD_ASSIGN_OR_RETURN(const Tensor value, ValueOfConstant(node));
  return AsConstants(scope, {value});
}

FoldedOutputs FoldConstantOfShape(Scope& scope, const onnx::NodeProto& node) {
  MISFOLD_REQUIRE(node.input_size() == 1, "it takes one input");
  MISFOLD_ASSIGN_OR_RETURN(const Tensor sizes, scope.FoldInput(node, 0));
  MISFOLD_ASSIGN_OR_RETURN(const Tensor value,
                           node.attribute().empty()
                               ? Tensor::Of(Shape(DType::kF32), {0})
                               : ValueOfConstant(node));
  MISFOLD_REQUIRE(value.size() == 1 && sizes.type() == DType::kS64,
                  "it needs one value, and sizes of type s64");
  Shape shape(value.type());
  for (const Element& size : sizes.elements()) shape.dims.push_back(size.bits);
  MISFOLD_RETURN_IF_ERROR(CheckShape(shape));
  return AsConstants(
      scope,
      {ReadStrided(
          shape.element_count() < kPackedFrom ? value : value.PackedPlain(),
          shape.dims, 0, Ints(shape.rank(), 0))});
}

// A kernel may add the step again and again, and round each time.
Tensor RealRange(const Shape& shape, double start, double step) {
  const double epsilon = FormatOf(shape.type).epsilon;
  const double largest =
      std::abs(start) + std::abs(step) * static_cast<double>(shape.dims[0]);
  const int grain =
      std::min(Element::Real(start).grain, Element::Real(step).grain);
  const bool is_exact = largest * epsilon < std::ldexp(1, grain);
  return Tabulate(shape, [&](int64_t i) {
    const auto steps = static_cast<double>(i);
    const double x = start + steps * step;
    return is_exact || i == 0
               ? Element::Of(shape.type, x)
               : InexactReal(shape.type, x,
                             Interval{x, x}.Widened(steps * epsilon * largest),
                             0);
  });
}

FoldedOutputs FoldRange(Scope& scope, const onnx::NodeProto& node) {
  Tensors in(3);
  for (int i = 0; i < 3; ++i) {
    MISFOLD_ASSIGN_OR_RETURN(in[i], scope.FoldInput(node, i));
    MISFOLD_REQUIRE(in[i].size() == 1 && in[i].type() == in[0].type() &&
                        in[i].type() != DType::kPred,
                    "it takes three numbers of one type");
  }
  const DType type = in[0].type();
  const Element start = in[0].At(0);
  const Element limit = in[1].At(0);
  const Element step = in[2].At(0);
  // ONNX's reference and runtime both count in doubles.
  const double length =
      IsFloat(type)
          ? limit.real() - start.real()
          : static_cast<double>(limit.integer(type) - start.integer(type));
  const double count = std::ceil(length / step.number(type));
  MISFOLD_REQUIRE(std::isfinite(count), "it never reaches its limit");
  const Shape shape(type,
                    {static_cast<int64_t>(std::clamp(count, 0., 0x1p62))});
  MISFOLD_RETURN_IF_ERROR(CheckShape(shape));
  if (IsFloat(type))
    return AsConstants(scope, {RealRange(shape, start.real(), step.real())});
  Tensor range = Tensor::ForNumbers(shape);
  for (int64_t i = 0; i < range.size(); ++i)
    range.Set(i, Element::Integer(WrapTo(
                     type, start.integer(type) + i * step.integer(type))));
  return AsConstants(scope, {range});
}

Ints OffsetsOfNonZeros(const Tensor& x) {
  Ints offsets;
  for (int64_t i = 0; i < x.size(); ++i) {
    if (x.At(i).number(x.type()) != 0) offsets.push_back(i);
  }
  return offsets;
}

FoldedOutputs FoldNonZero(Scope& scope, const onnx::NodeProto& node) {
  MISFOLD_ASSIGN_OR_RETURN(const Tensor x, scope.FoldInput(node, 0));
  if (x.rank() == 0)
    return Unsupported("ONNX leaves open whether it gives a row for a scalar");
  const Ints offsets = OffsetsOfNonZeros(x);
  const Shape shape(DType::kS64, {x.rank(), std::ssize(offsets)});
  MISFOLD_RETURN_IF_ERROR(CheckShape(shape));
  Tensor indices = Tensor::ForNumbers(shape);
  for (int64_t k = 0; k < std::ssize(offsets); ++k) {
    const Ints index = Unravel(offsets[k], x.dims());
    for (int d = 0; d < x.rank(); ++d)
      indices.Set(d * std::ssize(offsets) + k, Element::Integer(index[d]));
  }
  return AsConstants(scope, {indices});
}

// The first input and its `axis`. With no such attribute, it is flattened.
absl::StatusOr<std::pair<NodeId, int64_t>> ArrayAndAxis(
    Scope& scope, const onnx::NodeProto& node) {
  MISFOLD_REQUIRE(node.input_size() > 0, "it has no input");
  MISFOLD_ASSIGN_OR_RETURN(NodeId x, scope.Find(node.input(0)));
  if (AttributeNamed(node, "axis") == nullptr) {
    MISFOLD_ASSIGN_OR_RETURN(x,
                             scope.frame().Add("Reshape", {x}, "shape", {-1}));
  }
  const int rank = scope.frame().shape(x).rank();
  int64_t axis = IntegerOr(node, "axis", 0);
  axis += axis < 0 ? rank : 0;
  MISFOLD_RETURN_IF_ERROR(RequireAxes("axis", {axis}, rank));
  return std::pair(x, axis);
}

FoldedOutputs FoldCompress(Scope& scope, const onnx::NodeProto& node) {
  MISFOLD_ASSIGN_OR_RETURN(const auto array, ArrayAndAxis(scope, node));
  const auto [x, axis] = array;
  MISFOLD_ASSIGN_OR_RETURN(const Tensor condition, scope.FoldInput(node, 1));
  MISFOLD_REQUIRE(condition.type() == DType::kPred && condition.rank() == 1,
                  "its condition must be a list of pred");
  Ints kept = OffsetsOfNonZeros(condition);
  kept.erase(absl::c_lower_bound(kept, scope.frame().shape(x).dims[axis]),
             kept.end());
  MISFOLD_ASSIGN_OR_RETURN(NodeIds ids, AsConstants(scope, {IndexList(kept)}));
  MISFOLD_ASSIGN_OR_RETURN(
      ids[0], scope.frame().Add("Gather", {x, ids[0]}, "axis", {axis}));
  return ids;
}

// Numbers that order as the elements do.
absl::StatusOr<WideInt> RankOfElement(DType type, const Element& x) {
  if (!IsFloat(type)) return x.integer(type);
  if (std::isnan(x.real()))
    return Unsupported("ONNX leaves open where it puts a NaN");
  const WideInt size = std::bit_cast<int64_t>(std::abs(x.real()));
  return x.real() < 0 ? -size : size;
}

FoldedOutputs FoldUnique(Scope& scope, const onnx::NodeProto& node) {
  MISFOLD_ASSIGN_OR_RETURN(const auto array, ArrayAndAxis(scope, node));
  const auto [x, axis] = array;
  MISFOLD_ASSIGN_OR_RETURN(const Tensor value, scope.frame().Fold(x));
  const Tensor rows =
      Transposed(value, Concat({axis}, OtherAxes(value.rank(), {axis})));
  const int64_t count = rows.dims()[0];
  std::map<std::vector<WideInt>, Ints> places;
  for (int64_t row = 0; row < count; ++row) {
    std::vector<WideInt> key(rows.size() / count);
    for (int64_t i = 0; i < std::ssize(key); ++i) {
      MISFOLD_ASSIGN_OR_RETURN(
          key[i],
          RankOfElement(rows.type(), rows.At(row * std::ssize(key) + i)));
    }
    places[key].push_back(row);
  }
  std::vector<Ints> groups;
  groups.reserve(places.size());
  for (auto& [key, equal_rows] : places)
    groups.push_back(std::move(equal_rows));
  if (IntegerOr(node, "sorted", 1) == 0) absl::c_sort(groups);
  Ints firsts;
  Ints counts;
  Ints inverse(count);
  for (const Ints& group : groups) {
    for (int64_t row : group) inverse[row] = std::ssize(firsts);
    firsts.push_back(group[0]);
    counts.push_back(std::ssize(group));
  }
  MISFOLD_ASSIGN_OR_RETURN(
      NodeIds ids, AsConstants(scope, {IndexList(firsts), IndexList(inverse),
                                       IndexList(counts)}));
  MISFOLD_ASSIGN_OR_RETURN(
      const NodeId unique,
      scope.frame().Add("Gather", {x, ids[0]}, "axis", {axis}));
  ids.insert(ids.begin(), unique);
  return ids;
}

// Along one axis of a box.
struct Extent {
  float low;
  float high;
};
using Box = std::array<Extent, 2>;

Box BoxAt(const Tensor& boxes, int64_t number, bool is_centred) {
  Box box;
  for (int d = 0; d < 2; ++d) {
    const auto a = static_cast<float>(boxes.At(4 * number + d).real());
    const auto b = static_cast<float>(boxes.At(4 * number + 2 + d).real());
    box[d] = is_centred ? Extent{a - b / 2, a + b / 2}
                        : Extent{std::min(a, b), std::max(a, b)};
  }
  return box;
}

// Their intersection over their union.
float Overlap(const Box& a, const Box& b) {
  const auto area = [](const Box& box) {
    return (box[0].high - box[0].low) * (box[1].high - box[1].low);
  };
  float shared = 1;
  for (int d = 0; d < 2; ++d)
    shared *= std::max(
        std::min(a[d].high, b[d].high) - std::max(a[d].low, b[d].low), 0.F);
  return shared > 0 ? shared / (area(a) + area(b) - shared) : 0;
}

FoldedOutputs FoldNonMaxSuppression(Scope& scope, const onnx::NodeProto& node) {
  Tensors in(5);
  for (int i = 0; i < 5; ++i) {
    MISFOLD_ASSIGN_OR_RETURN(in[i], scope.FoldInput(node, i, i >= 2));
  }
  const auto number_or = [&](int i, double otherwise) {
    return in[i].size() > 0 ? in[i].At(0).number(in[i].type()) : otherwise;
  };
  const Tensor& scores = in[1];
  MISFOLD_REQUIRE(scores.type() == DType::kF32 && scores.rank() == 3,
                  "its scores must be f32 of rank 3");
  const int64_t classes = scores.dims()[1];
  const int64_t count = scores.dims()[2];
  MISFOLD_RETURN_IF_ERROR(
      RequireShape("its boxes", in[0].shape(),
                   Shape(DType::kF32, {scores.dims()[0], count, 4})));
  const bool is_centred = IntegerOr(node, "center_point_box", 0) != 0;
  constexpr int64_t kMostPairs = 1 << 28;
  int64_t pairs = 0;
  Ints selected;
  for (int64_t row = 0; row * count < scores.size(); ++row) {
    std::multimap<double, int64_t, std::greater<>> by_score;
    for (int64_t i = 0; i < count; ++i) {
      const double score = scores.At(row * count + i).real();
      if (score > number_or(4, -INFINITY)) by_score.emplace(score, i);
    }
    std::vector<Box> kept;
    for (const auto& [score, i] : by_score) {
      if (static_cast<double>(kept.size()) >= number_or(2, 0)) break;
      MISFOLD_LIMIT((pairs += std::ssize(kept)) <= kMostPairs,
                    "it is beyond the limit of ", kMostPairs,
                    " pairs of boxes");
      const Box box = BoxAt(in[0], row / classes * count + i, is_centred);
      if (absl::c_any_of(kept, [&](const Box& better) {
            return Overlap(box, better) > number_or(3, 0);
          }))
        continue;
      kept.push_back(box);
      selected.insert(selected.end(), {row / classes, row % classes, i});
    }
  }
  return AsConstants(
      scope, {IndexList(selected).Reshaped({std::ssize(selected) / 3, 3})});
}

}  // namespace

FoldedOp FoldedOpNamed(absl::string_view name) {
  static constexpr std::array<std::pair<absl::string_view, FoldedOp>, 7> kOps =
      {{{"Constant", FoldConstant},
        {"ConstantOfShape", FoldConstantOfShape},
        {"Range", FoldRange},
        {"NonZero", FoldNonZero},
        {"Compress", FoldCompress},
        {"Unique", FoldUnique},
        {"NonMaxSuppression", FoldNonMaxSuppression}}};
  for (const auto& [known, fold] : kOps) {
    if (known == name) return fold;
  }
  return nullptr;
}

}  // namespace misfold
