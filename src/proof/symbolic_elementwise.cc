// Elementwise ops and products on tensors of terms.

#include "proof/symbolic.h"

namespace misfold::proof {
namespace {

template <typename Function>
Tensor TabulateSymbols(const Shape& shape, Function symbol) {
  Tensor result(shape);
  for (int64_t i = 0; i < result.size(); ++i)
    SymbolicEvaluator::Set(result, i, symbol(i));
  return result;
}

absl::StatusOr<Tensor> MapSymbols(const Node& node, Operands in,
                                  SymbolicEvaluator& evaluator) {
  ScalarOp scalar = {node.op, node.shape.type, in[0]->type()};
  for (size_t k = 0; k < node.attributes.size(); ++k)
    scalar.fields[k] = static_cast<int16_t>(
        std::min<int64_t>(node.attribute(static_cast<int>(k)), 64));
  if (scalar.Is("compare"))
    scalar.fields[1] =
        node.op->fields[1].choices[node.attribute(1)] == "TOTALORDER" ? 1 : 0;
  return TabulateSymbols(node.shape, [&](int64_t i) {
    return evaluator.Apply(scalar, evaluator.RowAt(in, i));
  });
}

absl::StatusOr<Tensor> SelectSymbols(const Node& node, Operands in,
                                     SymbolicEvaluator& evaluator) {
  return TabulateSymbols(node.shape, [&](int64_t i) {
    const Symbols row = evaluator.RowAt(in, i);
    return evaluator.Select(row[0], row[1], row[2]);
  });
}

absl::StatusOr<Tensor> ClampSymbols(const Node& node, Operands in,
                                    SymbolicEvaluator& evaluator) {
  const DType type = node.shape.type;
  const ScalarOp maximum = {node.op->table->Find("maximum"), type, type};
  const ScalarOp minimum = {node.op->table->Find("minimum"), type, type};
  return TabulateSymbols(node.shape, [&](int64_t i) {
    const Symbols row = evaluator.RowAt(in, i);
    return evaluator.Apply(
        minimum, {evaluator.Apply(maximum, {row[0], row[1]}), row[2]});
  });
}

DType UnsignedLike(DType type) {
  constexpr std::array kByWidth = {DType::kU8, DType::kU16, DType::kU32,
                                   DType::kU64};
  return kByWidth[std::countr_zero(static_cast<unsigned>(ByteWidth(type)))];
}

// Between two widths, it cuts or joins unsigned integers, low bits first.
absl::StatusOr<Tensor> BitcastSymbols(const Node& node, Operands in,
                                      SymbolicEvaluator& evaluator) {
  const DType from = in[0]->type();
  const DType to = node.shape.type;
  if (ByteWidth(from) == ByteWidth(to)) return MapSymbols(node, in, evaluator);
  const bool cuts = ByteWidth(from) > ByteWidth(to);
  const DType wide = UnsignedLike(cuts ? from : to);
  const DType narrow = UnsignedLike(cuts ? to : from);
  const int parts = ByteWidth(wide) / ByteWidth(narrow);
  const auto apply = [&](absl::string_view op, DType result, DType operand,
                         const Symbols& operands) {
    return evaluator.Apply({node.op->table->Find(op), result, operand},
                           operands);
  };
  const auto bits_at = [&](int64_t i) {
    const Symbol bits = apply(node.op->name, UnsignedLike(from), from,
                              {evaluator.At(*in[0], i)});
    return apply("convert", wide, UnsignedLike(from), {bits});
  };
  const auto shift = [&](int64_t part) {
    return Symbol{evaluator.terms().Number(wide, part * BitWidth(narrow))};
  };
  return TabulateSymbols(node.shape, [&](int64_t i) {
    Symbols pieces;
    if (cuts)
      pieces = {apply("shift-right-logical", wide, wide,
                      {bits_at(i / parts), shift(i % parts)})};
    for (int k = 0; !cuts && k < parts; ++k)
      pieces.push_back(
          apply("shift-left", wide, wide, {bits_at(i * parts + k), shift(k)}));
    const Symbol bits = apply("convert", UnsignedLike(to), wide,
                              {apply("or", wide, wide, pieces)});
    return apply(node.op->name, to, UnsignedLike(to), {bits});
  });
}

// Their own `evaluate` walks the indices, and calls Evaluator::Contract.
absl::StatusOr<Tensor> ContractSymbols(const Node& node, Operands in,
                                       SymbolicEvaluator& evaluator) {
  const DType type = node.shape.type;
  const auto converted = [&](const Tensor& array) {
    const ScalarOp convert = {node.op->table->Find("convert"), type,
                              array.type()};
    return TabulateSymbols(array.shape().WithType(type), [&](int64_t i) {
      return evaluator.Apply(convert, {evaluator.At(array, i)});
    });
  };
  const Tensor lhs = converted(*in[0]);
  const Tensor rhs = converted(*in[1]);
  return node.op->evaluate(node, {&lhs, &rhs}, evaluator);
}

}  // namespace

SymbolicRule ElementwiseRule(const Op& op) {
  if (op.unary != nullptr || op.binary != nullptr || op.name == "compare" ||
      op.name == "convert" || op.name == "reduce-precision")
    return MapSymbols;
  if (op.name == "select") return SelectSymbols;
  if (op.name == "clamp") return ClampSymbols;
  if (op.name == "bitcast-convert") return BitcastSymbols;
  return op.name == "dot" || op.name == "convolution" ? ContractSymbols
                                                      : nullptr;
}

}  // namespace misfold::proof
