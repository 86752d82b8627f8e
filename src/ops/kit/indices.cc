#include "ops/kit/indices.h"

#include "ops/common.h"

namespace misfold::kit {

Lowered CheckedIndices(Value indices, int64_t size, bool from_end) {
  MISFOLD_REQUIRE(
      indices.type() == DType::kS32 || indices.type() == DType::kS64,
      "indices must be s32 or s64");
  const Value given = indices.As(DType::kS64);
  const Value zero = given.Scalar(0);
  const Value end = given.Scalar(static_cast<double>(size));
  const Value index =
      from_end ? given.Is(Direction::kLt, zero).Choose(given + end, given)
               : given;
  return index.OnlyWhere(index.Is(Direction::kGe, zero)
                             .Apply("and", index.Is(Direction::kLt, end)));
}

}  // namespace misfold::kit
