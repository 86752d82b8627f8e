// Checks and small functions that many ops share.

#ifndef MISFOLD_OPS_COMMON_H_
#define MISFOLD_OPS_COMMON_H_

#include "ir/axes.h"
#include "ir/draft.h"
#include "ir/op.h"
#include "value/index.h"

namespace misfold {

inline absl::Status RequireShape(absl::string_view what, const Shape& actual,
                                 const Shape& expected) {
  MISFOLD_REQUIRE(actual == expected, what, " must be ", expected.ToString(),
                  ", not ", actual.ToString());
  return absl::OkStatus();
}

inline absl::Status RequireAxes(absl::string_view what, const Ints& axes,
                                int rank) {
  MISFOLD_REQUIRE(AreDistinctAxes(axes, rank), what,
                  " must be distinct axes below ", rank);
  return absl::OkStatus();
}

inline absl::Status RequireEntries(absl::string_view what, const Ints& values,
                                   int64_t count) {
  MISFOLD_REQUIRE(std::ssize(values) == count, what, " has ", values.size(),
                  " entries for ", count, " dimension(s)");
  return absl::OkStatus();
}

inline bool AllAre(const Ints& values, int64_t value) {
  return absl::c_count(values, value) == std::ssize(values);
}

// The arrays of a variadic op have one size, but may differ in type.
inline absl::Status RequireSameDims(OperandShapes arrays) {
  for (const Shape* shape : arrays) {
    MISFOLD_RETURN_IF_ERROR(
        RequireShape("each array", *shape, arrays[0]->WithType(shape->type)));
  }
  return absl::OkStatus();
}

inline Field AxesField(absl::string_view name, int axes_of = 0) {
  return {.name = name, .kind = FieldKind::kAxes, .axes_of = axes_of};
}

inline Field FlagField(absl::string_view name) {
  return {
      .name = name, .kind = FieldKind::kChoice, .choices = {"false", "true"}};
}

// A copy of the op `plain` under another name.
inline Op VariantOf(const std::vector<Op>& ops, absl::string_view plain,
                    absl::string_view name) {
  Op op = *absl::c_find_if(
      ops, [&](const Op& known) { return known.name == plain; });
  op.plainer = std::exchange(op.name, name);
  return op;
}

// Op::lower for a variant of parameter. Its first field is the number.
inline NodeId LowerToParameter(const Node& node, const NodeIds& /*operands*/,
                               Builder& builder) {
  Node plain = node;
  plain.op = builder.ops().Find("parameter");
  plain.attributes.resize(1);
  return builder.Add(std::move(plain));
}

// Op::refit for an op whose last field has the sizes of a slice.
inline void RefitSliceSizes(Node& node, OperandShapes in) {
  Ints& sizes = node.attributes.back();
  for (size_t d = 0; d < std::min(sizes.size(), in[0]->dims.size()); ++d)
    sizes[d] = std::min(sizes[d], in[0]->dims[d]);
}

// The tensor whose i-th element is element(i).
template <typename Function>
Tensor Tabulate(const Shape& shape, Function element) {
  Tensor result(shape);
  Element* elements = result.mutable_elements().data();
  for (int64_t i = 0; i < result.size(); ++i) elements[i] = element(i);
  return result;
}

// Evaluates an elementwise op on whole packed arrays. Nothing if enclosures are
// needed, or if the op or its operands do not allow it.
inline std::optional<Tensor> OnPlanes(const Node& node, Operands in,
                                      const Evaluator& evaluator) {
  if (evaluator.numerics() == Numerics::kEnclosures) return std::nullopt;
  return MapPlanes(node.op->on_planes, node.shape, *in[0], *in.back());
}

inline NodeId GenerateUnary(const Op& op, Draft& draft, NodeId x) {
  return draft.Add(op, {x});
}

// One array of a generated op's result, which may be a tuple.
inline NodeId SomePart(Draft& draft, NodeId result) {
  const Shape shape = draft.shape(result);
  return shape.is_tuple()
             ? draft.TupleElement(result,
                                  draft.random().Below(std::ssize(shape.parts)))
             : result;
}

}  // namespace misfold

#endif  // MISFOLD_OPS_COMMON_H_
