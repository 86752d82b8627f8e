// A row-major array of elements, or a tuple of tensors. Copies share elements,
// so only the code that created a tensor may write to it.

#ifndef MISFOLD_VALUE_TENSOR_H_
#define MISFOLD_VALUE_TENSOR_H_

#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "value/element.h"
#include "value/shape.h"

namespace misfold {

class Tensor {
 public:
  Tensor() = default;
  // The caller sets every element.
  explicit Tensor(Shape shape);
  static Tensor Filled(Shape shape, const Element& value);
  static Tensor Of(Shape shape, absl::Span<const double> numbers);
  static Tensor Tuple(std::vector<Tensor> parts);
  // The one part itself, or a tuple of several.
  static Tensor Collate(std::vector<Tensor> parts);
  // Little-endian, with one byte for a predicate.
  static absl::StatusOr<Tensor> FromBytes(Shape shape, absl::string_view bytes);

  bool has_value() const { return elements_ != nullptr || shape_.is_tuple(); }
  const Shape& shape() const { return shape_; }
  DType type() const { return shape_.type; }
  const Ints& dims() const { return shape_.dims; }
  int rank() const { return shape_.rank(); }
  int64_t size() const { return size_; }
  const std::vector<Tensor>& parts() const { return parts_; }

  const Element& operator[](int64_t i) const { return elements_[i]; }
  Element& operator[](int64_t i) { return elements_[i]; }
  absl::Span<const Element> elements() const {
    return {elements_.get(), static_cast<size_t>(size_)};
  }
  absl::Span<Element> mutable_elements() {
    return {elements_.get(), static_cast<size_t>(size_)};
  }

  // A tensor with elements of its own, each with `marks` added.
  Tensor Clone(uint8_t marks = 0) const;
  // The printed values alone, exact and unmarked, as a program's input is.
  Tensor Plain() const;
  Tensor Reshaped(Ints dims) const;
  // The arrays in this tensor, tuples flattened.
  std::vector<Tensor> Leaves() const;
  std::string ToBytes() const;

 private:
  Shape shape_;
  int64_t size_ = 0;
  std::shared_ptr<Element[]> elements_;
  std::vector<Tensor> parts_;
};

// The inputs or outputs of a graph, tuples flattened.
using Tensors = std::vector<Tensor>;

bool IsAllZeros(const Tensor& tensor);

}  // namespace misfold

#endif  // MISFOLD_VALUE_TENSOR_H_
