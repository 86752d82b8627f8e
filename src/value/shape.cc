#include "value/shape.h"

#include <algorithm>

#include "support/status.h"
#include "value/limits.h"

namespace misfold {

Shape Shape::Tuple(std::vector<Shape> parts) {
  Shape tuple(DType::kTuple);
  tuple.parts = std::move(parts);
  return tuple;
}

Shape Shape::Collate(std::vector<Shape> parts) {
  return parts.size() == 1 ? std::move(parts[0]) : Tuple(std::move(parts));
}

int64_t Shape::CountOfParts() const {
  int64_t count = 0;
  for (const Shape& part : parts) count += part.element_count();
  return count;
}

std::vector<Shape> Shape::Leaves() const {
  if (!is_tuple()) return std::vector<Shape>(1, *this);
  std::vector<Shape> leaves;
  for (const Shape& part : parts) {
    for (Shape& leaf : part.Leaves()) leaves.push_back(std::move(leaf));
  }
  return leaves;
}

void Shape::AppendTo(std::string& text) const {
  if (is_tuple()) {
    text += '(';
    for (const Shape& part : parts) {
      if (&part != parts.data()) text += ", ";
      part.AppendTo(text);
    }
    text += ')';
    return;
  }
  absl::StrAppend(&text, TypeName(type), "[");
  for (int d = 0; d < rank(); ++d)
    absl::StrAppend(&text, d > 0 ? "," : "", dims[d]);
  text += ']';
}

std::string Shape::ToString() const {
  std::string text;
  AppendTo(text);
  return text;
}

absl::Status CheckShape(const Shape& shape) {
  for (const Shape& part : shape.parts)
    MISFOLD_RETURN_IF_ERROR(CheckShape(part));
  MISFOLD_LIMIT(shape.rank() <= kMaxRank, "rank ", shape.rank(),
                " is beyond the limit of ", kMaxRank);
  // An empty array still has loops and strides over its other dimensions.
  int64_t extent = 1;
  for (int64_t size : shape.dims) {
    MISFOLD_REQUIRE(size >= 0, shape.ToString(), " has a negative size");
    extent *= std::clamp<int64_t>(size, 1, kMaxTensorElements + 1);
    MISFOLD_LIMIT(extent <= kMaxTensorElements, shape.ToString(),
                  " is beyond the limit of ", kMaxTensorElements, " elements");
  }
  return absl::OkStatus();
}

}  // namespace misfold
