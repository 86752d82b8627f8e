// What dot and convolution share: their result may have a type of its own.

#ifndef MISFOLD_OPS_PRODUCT_H_
#define MISFOLD_OPS_PRODUCT_H_

#include "ops/common.h"
#include "value/rounding.h"

namespace misfold {

inline absl::StatusOr<DType> ProductType(const Node& node, OperandShapes in) {
  const DType type = node.shape.type;
  MISFOLD_REQUIRE(!node.shape.is_tuple(), "it cannot give a tuple");
  for (const Shape* operand : in) {
    MISFOLD_REQUIRE((IsFloat(type) || !IsFloat(operand->type)) &&
                        (type != DType::kPred || operand->type == type),
                    "it cannot give ", TypeName(type), " from ",
                    TypeName(operand->type));
  }
  return type;
}

inline Tensor Converted(const Tensor& operand, DType type, Numerics numerics) {
  if (operand.type() == type) return operand;
  const Shape shape = operand.shape().WithType(type);
  if (numerics != Numerics::kEnclosures && type != DType::kPred) {
    if (auto result = MapPlanes(PlaneFunction::kCopy, shape, operand, operand))
      return *std::move(result);
  }
  return Tabulate(shape, [&](int64_t i) {
    return Convert(operand.type(), type, operand.At(i));
  });
}

// Mostly the operands' type; sometimes a wider one of the same kind.
inline Shape GenerateProductType(Draft& draft, DType type) {
  const TypeSet kind = IsFloat(type)
                           ? kFloatTypes
                           : (IsSigned(type) ? kSignedTypes : kUnsignedTypes);
  const DType other =
      draft.Percent(15) ? draft.Type(kind).value_or(type) : type;
  return Shape(ByteWidth(other) > ByteWidth(type) ? other : type);
}

}  // namespace misfold

#endif  // MISFOLD_OPS_PRODUCT_H_
