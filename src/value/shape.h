// The type and dimensions of an array, or a tuple of shapes.

#ifndef MISFOLD_VALUE_SHAPE_H_
#define MISFOLD_VALUE_SHAPE_H_

#include <cstdint>
#include <limits>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/inlined_vector.h"
#include "absl/status/status.h"
#include "value/dtype.h"

namespace misfold {

using Ints = absl::InlinedVector<int64_t, 4>;

// Saturates instead of overflowing, so that limits can be checked afterwards.
inline int64_t Product(const Ints& values) {
  int64_t product = 1;
  for (int64_t value : values) {
    if (__builtin_mul_overflow(product, value, &product))
      product = std::numeric_limits<int64_t>::max();
  }
  return product;
}

struct Shape {
  Shape() = default;
  explicit Shape(DType element_type, Ints sizes = {})
      : type(element_type), dims(std::move(sizes)) {}
  // Few shapes have parts, and copying no parts would still cost a call.
  Shape(const Shape& other) : type(other.type), dims(other.dims) {
    if (!other.parts.empty()) parts = other.parts;
  }
  Shape(Shape&&) noexcept = default;
  Shape& operator=(const Shape&) = default;
  Shape& operator=(Shape&&) noexcept = default;
  ~Shape() = default;
  static Shape Tuple(std::vector<Shape> parts);
  // The one part itself, or a tuple of several: what variadic ops return.
  static Shape Collate(std::vector<Shape> parts);

  bool is_tuple() const { return type == DType::kTuple; }
  bool is_scalar() const { return !is_tuple() && dims.empty(); }
  int rank() const { return static_cast<int>(dims.size()); }
  // For a tuple, the sum over its parts.
  int64_t element_count() const {
    return is_tuple() ? CountOfParts() : Product(dims);
  }
  Shape WithType(DType other) const { return Shape(other, dims); }

  // The arrays in this shape, tuples flattened.
  std::vector<Shape> Leaves() const;
  void AppendTo(std::string& text) const;
  std::string ToString() const;

  bool operator==(const Shape& other) const {
    return type == other.type && dims == other.dims &&
           (!is_tuple() || parts == other.parts);
  }

  DType type = DType::kS32;
  Ints dims;
  std::vector<Shape> parts;

 private:
  int64_t CountOfParts() const;
};

// Refuses negative sizes, and shapes beyond the limits.
absl::Status CheckShape(const Shape& shape);

}  // namespace misfold

#endif  // MISFOLD_VALUE_SHAPE_H_
