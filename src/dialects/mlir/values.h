// MLIR's types and attributes as misfold's shapes, tensors and numbers, and
// back. What is valid MLIR but has no counterpart gives Unimplemented.

#ifndef MISFOLD_DIALECTS_MLIR_VALUES_H_
#define MISFOLD_DIALECTS_MLIR_VALUES_H_

#include "dialects/mlir/syntax.h"
#include "value/tensor.h"

namespace misfold::mlir {

// i1 is a predicate, a signless integer is signed, and index is s64.
absl::StatusOr<DType> ElementTypeOf(absl::string_view name);
absl::string_view ElementTypeName(DType type);

// Of a tensor of static shape, or a tuple of them.
absl::StatusOr<Shape> ShapeOf(const Type& type);
Type TypeOf(const Shape& shape);

// Of dense elements in any spelling, an array (rank 1) or a number (rank 0).
absl::StatusOr<Tensor> TensorOf(const Attribute& attribute);
// If the attribute is dense<ONE VALUE>, that value as a scalar, however large
// its shape. Otherwise, a tensor that has no value.
absl::StatusOr<Tensor> SplatOf(const Attribute& attribute);
// Of a number, a list of numbers, an array, or dense elements in row-major
// order. true is 1.
absl::StatusOr<Ints> IntegersOf(const Attribute& attribute);
absl::StatusOr<int64_t> IntegerOf(const Attribute& attribute);
// The case of an enumeration. It is GT in each of "GT", #tosa.mode<GT> and
// #stablehlo<comparison_direction GT>.
absl::string_view CaseOf(const Attribute& attribute);

// An element as MLIR spells it: true, -3, 1.0e+20, or 0x7FC00000 for a NaN.
std::string LiteralText(DType type, const Element& x);

Attribute DenseAttribute(std::string name, const Tensor& tensor);
// 3 : i32, or true.
Attribute NumberAttribute(std::string name, DType type, const Element& x);
Attribute IntegerAttribute(std::string name, int64_t value,
                           DType type = DType::kS64);
// array<i64: 1, 2>, or array<i1: true>.
Attribute ArrayAttribute(std::string name, const Ints& values,
                         DType type = DType::kS64);
// `text` is written as it is.
Attribute OtherAttribute(std::string name, std::string text);

}  // namespace misfold::mlir

#endif  // MISFOLD_DIALECTS_MLIR_VALUES_H_
