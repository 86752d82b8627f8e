// Arrays of a graph being built, with NumPy's broadcasting, so that the
// lowering of an op reads like its specification. After a failure every
// result is absent, and the builder says why.

#ifndef MISFOLD_OPS_KIT_VALUE_H_
#define MISFOLD_OPS_KIT_VALUE_H_

#include "ir/builder.h"
#include "support/status.h"
#include "value/order.h"

// As MISFOLD_REQUIRE, in a function that gives a Value like `x`.
#define MISFOLD_ENSURE(x, condition, ...)                                 \
  do {                                                                    \
    if (!(condition)) return (x).Failed(::misfold::Invalid(__VA_ARGS__)); \
  } while (false)

namespace misfold::kit {

class Value {
 public:
  Value(Builder& builder, NodeId id) : builder_(&builder), id_(id) {}

  // False for an optional input that was left out.
  explicit operator bool() const { return id_ != kNoNode; }
  NodeId id() const { return id_; }
  Shape shape() const { return builder_->shape(id_); }
  Ints dims() const { return shape().dims; }
  int rank() const { return shape().rank(); }
  DType type() const { return shape().type; }
  int64_t count() const { return shape().element_count(); }
  // 1 for an axis that it lacks.
  int64_t size(int64_t axis) const {
    return axis >= 0 && axis < rank() ? dims()[axis] : 1;
  }

  // A copy, since adding a node may move the others in memory.
  Node node() const { return builder_->graph()[id_]; }
  // Another node of the same graph.
  Value Sibling(NodeId id) const { return {*builder_, id}; }
  const OpTable& ops() const { return builder_->ops(); }
  // One array of a tuple.
  Value Part(int64_t index) const {
    return {*builder_, builder_->TupleElement(id_, index)};
  }
  // Stands for an operand that is left out.
  Value Absent() const { return {*builder_, kNoNode}; }
  // An absent result, for which the builder gives this reason.
  Value Failed(const absl::Status& why) const {
    return {*builder_, builder_->Fail(why)};
  }
  Value Literal(Tensor value) const {
    return {*builder_, builder_->Constant(std::move(value))};
  }
  // A scalar of this type. A kernel may keep a float attribute in more
  // precision than that.
  Value Scalar(double number) const;
  // 0, 1, ..., count - 1, in s32.
  Value Iota(int64_t count) const;
  // A scalar of this type that may be anything within `error` of `number`.
  Value Around(double number, double error) const;

  // A core op on this and `others`, as they are.
  Value Core(absl::string_view op, const std::vector<Value>& others = {},
             NodeDetails details = {}) const;
  // An elementwise core op, after broadcasting.
  Value Apply(absl::string_view op, Value other,
              Attributes attributes = {}) const;
  Value Is(Direction direction, Value other) const;
  Value Choose(Value if_true, Value if_false) const;

  Value As(DType other) const {
    return {*builder_, builder_->Convert(id_, other)};
  }
  Value Reshaped(const Ints& sizes) const {
    return {*builder_, builder_->Reshape(id_, sizes)};
  }
  Value BroadcastTo(const Ints& sizes) const;
  // A vector, made ready to broadcast along `axis` of an array of `rank`.
  Value Along(int64_t axis, int rank) const;
  Value Transposed(const Ints& order) const {
    return Core("transpose", {}, {.attributes = {order}});
  }
  Value Sliced(int64_t axis, int64_t start, int64_t limit,
               int64_t stride = 1) const;
  Value Joined(int64_t axis, const std::vector<Value>& others) const {
    return Core("concatenate", others, {.attributes = {{axis}}});
  }
  // Gathers along `axis`, as numpy.take does: the shape of `indices` replaces
  // that axis.
  Value Taken(int64_t axis, Value indices) const;
  // Reduces `axes` with `op`. The axes are kept, with size 1.
  Value Reduced(absl::string_view op, const Ints& axes) const;
  Value Mean(const Ints& axes) const;
  Value Windowed(absl::string_view op, Attributes window) const;

  // For an ambiguous specification. `eval` prints this value, but `other`, and
  // anything between the two, is accepted too.
  Value Or(Value other) const;
  // Like Or, where `other` is a formula whose steps may overflow. Where they
  // do, the result is this value, and a difference is only `float-special`.
  Value OrUnlessOverflowed(Value other) const;
  // Unspecified wherever `condition` is false, or everywhere.
  Value OnlyWhere(Value condition) const;
  Value OnlyIf(bool is_specified) const;
  // Where this value is NaN or infinite, a difference is only `float-special`.
  Value WithSpecialsMarked() const { return SpecialWith(*this); }
  // For kernels that compute `other` as an intermediate: a difference is
  // excused wherever that is NaN or infinite, or has wrapped.
  Value SpecialWith(Value other) const;

  bool Allows(absl::string_view name) const { return builder_->Allows(name); }
  // Widens the enclosure by a small absolute error, for a function with values
  // near 1 that a kernel approximates. Use it only under an allowance.
  Value Approximated() const;

  // The sizes that both broadcast to.
  Ints CommonDims(const Ints& other) const;

 private:
  Value Folded(absl::string_view core_op, absl::string_view op,
               Attributes attributes) const;

  Builder* builder_;
  NodeId id_;
};

inline Value operator+(Value a, Value b) { return a.Apply("add", b); }
inline Value operator-(Value a, Value b) { return a.Apply("subtract", b); }
inline Value operator*(Value a, Value b) { return a.Apply("multiply", b); }
inline Value operator/(Value a, Value b) { return a.Apply("divide", b); }
inline Value operator+(Value a, double b) { return a + a.Scalar(b); }
inline Value operator*(Value a, double b) { return a * a.Scalar(b); }
// Elementwise, as in NumPy: the result is an array of pred, and never a bool.
inline Value operator==(Value a, Value b) { return a.Is(Direction::kEq, b); }
inline Value operator!=(Value a, Value b) { return a.Is(Direction::kNe, b); }
inline Value operator<(Value a, Value b) { return a.Is(Direction::kLt, b); }
inline Value operator<=(Value a, Value b) { return a.Is(Direction::kLe, b); }
inline Value operator>(Value a, Value b) { return a.Is(Direction::kGt, b); }
inline Value operator>=(Value a, Value b) { return a.Is(Direction::kGe, b); }
inline Value operator==(Value a, double b) { return a == a.Scalar(b); }
inline Value operator!=(Value a, double b) { return a != a.Scalar(b); }
inline Value operator<(Value a, double b) { return a < a.Scalar(b); }
inline Value operator<=(Value a, double b) { return a <= a.Scalar(b); }
inline Value operator>(Value a, double b) { return a > a.Scalar(b); }
inline Value operator>=(Value a, double b) { return a >= a.Scalar(b); }
inline Value operator&(Value a, Value b) { return a.Apply("and", b); }
inline Value operator|(Value a, Value b) { return a.Apply("or", b); }

inline Value Joined(const std::vector<Value>& parts, int64_t axis) {
  return parts[0].Joined(axis, {parts.begin() + 1, parts.end()});
}
inline Value Max(Value a, Value b) { return a.Apply("maximum", b); }
inline Value Min(Value a, Value b) { return a.Apply("minimum", b); }
inline Value Magnitude(Value x) {
  return Contains(kUnsignedTypes, x.type()) ? x : x.Core("abs");
}

}  // namespace misfold::kit

#endif  // MISFOLD_OPS_KIT_VALUE_H_
