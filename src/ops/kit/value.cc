#include "ops/kit/value.h"

#include <algorithm>
#include <cmath>

#include "absl/strings/str_join.h"
#include "ops/indexing.h"
#include "value/enclosure.h"
#include "value/index.h"

namespace misfold::kit {

Value Value::Core(absl::string_view op, const std::vector<Value>& others,
                  NodeDetails details) const {
  NodeIds operands = {id_};
  for (const Value& other : others) operands.push_back(other.id_);
  return {*builder_,
          builder_->Add(op, std::move(operands), std::move(details))};
}

Value Value::Scalar(double number) const {
  Element value = Element::Of(type(), number);
  if (IsFloat(type()) && std::isfinite(value.real()) && value.real() != number)
    value = InexactReal(
        type(), number,
        {std::min(number, value.real()), std::max(number, value.real())}, 0);
  // A default such as 1e-5 may be taken as a float or as a double.
  if (type() == DType::kF64 && std::isfinite(number) &&
      RoundToPrecision(number, 16, -1074) != number)
    value = InexactReal(type(), number,
                        Interval{number, number}.Widened(
                            std::abs(number) * FormatOf(DType::kF32).epsilon),
                        0);
  return Literal(Tensor::Filled(Shape(type()), value));
}

Value Value::Iota(int64_t count) const {
  return {*builder_, builder_->Add("iota", {},
                                   {.attributes = {{0}},
                                    .shape = Shape(DType::kS32, {count})})};
}

Value Value::Around(double number, double error) const {
  MISFOLD_ENSURE(*this, IsFloat(type()), "it needs floats");
  return Literal(Tensor::Filled(
      Shape(type()),
      InexactReal(type(), number, Interval{number, number}.Widened(error), 0)));
}

Ints Value::CommonDims(const Ints& other) const {
  Ints common = dims();
  if (common.size() < other.size())
    common.insert(common.begin(), other.size() - common.size(), 1);
  for (size_t d = 0; d < other.size(); ++d) {
    int64_t& size = common[common.size() - other.size() + d];
    if (size == 1) size = other[d];
  }
  return common;
}

Value Value::BroadcastTo(const Ints& sizes) const {
  const Ints own = dims();
  if (own == sizes) return *this;
  const int64_t added = std::ssize(sizes) - std::ssize(own);
  Ints axes;
  for (int64_t d = 0; d < std::ssize(own); ++d) {
    if (added < 0 || (own[d] != 1 && own[d] != sizes[added + d]))
      return Failed(Invalid(shape().ToString(), " does not broadcast to [",
                            absl::StrJoin(sizes, ","), "]"));
    if (own[d] != 1) axes.push_back(added + d);
  }
  return {*builder_,
          builder_->Broadcast(Reshaped(Take(sizes, axes)).id_, sizes, axes)};
}

Value Value::Apply(absl::string_view op, Value other,
                   Attributes attributes) const {
  const Ints common = CommonDims(other.dims());
  return BroadcastTo(common).Core(op, {other.BroadcastTo(common)},
                                  {.attributes = std::move(attributes)});
}

Value Value::Is(Direction direction, Value other) const {
  return Apply("compare", other, {{static_cast<int>(direction)}, {0}});
}

Value Value::Choose(Value if_true, Value if_false) const {
  const Ints common = if_false.CommonDims(CommonDims(if_true.dims()));
  return BroadcastTo(common).Core(
      "select", {if_true.BroadcastTo(common), if_false.BroadcastTo(common)});
}

Value Value::Along(int64_t axis, int rank) const {
  Ints sizes(std::max<int64_t>(rank - axis, 1), 1);
  sizes[0] = count();
  return Reshaped(sizes);
}

Value Value::Sliced(int64_t axis, int64_t start, int64_t limit,
                    int64_t stride) const {
  if (axis >= rank()) return Absent();
  Attributes slice = {Ints(rank(), 0), dims(), Ints(rank(), 1)};
  slice[0][axis] = start;
  slice[1][axis] = limit;
  slice[2][axis] = stride;
  return Core("slice", {}, {.attributes = std::move(slice)});
}

Value Value::Taken(int64_t axis, Value indices) const {
  if (axis >= rank()) return Absent();
  Attributes fields = DefaultAttributes(*builder_->ops().Find("gather"));
  for (int64_t d : OtherAxes(rank(), {axis}))
    fields[kWindowAxes].push_back(d < axis ? d : d + indices.rank() - 1);
  fields[kCollapsedAxes] = fields[kIndexedAxes] = {axis};
  fields[kVectorAxis] = {indices.rank()};
  fields.back() = dims();
  fields.back()[axis] = 1;
  return Core("gather", {indices}, {.attributes = std::move(fields)});
}

Value Value::Folded(absl::string_view core_op, absl::string_view op,
                    Attributes attributes) const {
  const OpTable& ops = builder_->ops();
  const Value identity =
      Literal(Tensor::Filled(Shape(type()), ops.Find(op)->identity(type())));
  return Core(core_op, {identity},
              {.attributes = std::move(attributes),
               .bodies = {BinaryBody(ops, op, type())}});
}

Value Value::Reduced(absl::string_view op, const Ints& axes) const {
  Ints kept = dims();
  for (int d = 0; d < rank(); ++d) kept[d] = Has(axes, d) ? 1 : kept[d];
  return Folded("reduce", op, {axes}).Reshaped(kept);
}

Value Value::Mean(const Ints& axes) const {
  const Value sum = Reduced("add", axes);
  double terms = 1;
  for (int64_t axis : axes) terms *= static_cast<double>(size(axis));
  return (sum / Scalar(terms))
      .OnlyIf(terms > 0 && (IsFloat(type()) ||
                            terms <= static_cast<double>(MaxInteger(type()))));
}

Value Value::Windowed(absl::string_view op, Attributes window) const {
  return Folded("reduce-window", op, std::move(window));
}

Value Value::Or(Value other) const {
  return Literal(Tensor::Filled(Shape(DType::kPred),
                                InexactInteger(DType::kPred, 1, {0, 1}, 0)))
      .Choose(*this, other);
}

Value Value::OrUnlessOverflowed(Value other) const {
  return Or(other.Core("is-finite").Choose(other, SpecialWith(other)));
}

Value Value::OnlyWhere(Value condition) const {
  return condition.Choose(*this, OnlyIf(false));
}

Value Value::OnlyIf(bool is_specified) const {
  if (is_specified) return *this;
  return Literal(Tensor::Filled(Shape(DType::kPred),
                                Element::Integer(1).With(kUnspecified)))
      .Choose(*this, *this);
}

Value Value::SpecialWith(Value other) const {
  // Arithmetic sets the marks, and a select passes them on.
  const Value marks = IsFloat(other.type()) ? (other * 1).Core("is-finite")
                                            : other.Is(Direction::kEq, other);
  return marks.Choose(*this, *this);
}

Value Value::Approximated() const {
  // Kernels for the 16-bit types work in f32.
  const DType working = type() == DType::kF64 ? type() : DType::kF32;
  return *this + Around(0, 2 * FormatOf(working).epsilon);
}

}  // namespace misfold::kit
