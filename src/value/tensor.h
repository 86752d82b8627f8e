// A row-major array of elements, or a tuple of tensors. Copies share elements,
// so only the code that created a tensor may write to it.
//
// An array has one of two forms. Numbers without enclosures, such as weights
// and inputs, can be *packed* in their own type. A value with enclosures or
// marks is an array of Element, at 40 bytes each. At() reads either form.

#ifndef MISFOLD_VALUE_TENSOR_H_
#define MISFOLD_VALUE_TENSOR_H_

#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "value/element.h"
#include "value/packed_numbers.h"
#include "value/shape.h"

namespace misfold {

// Arrays are packed from this size on. Smaller ones are quicker to work on as
// Elements.
inline constexpr int64_t kPackedFrom = 1024;

class Tensor {
 public:
  Tensor() = default;
  // Allocates an array of Elements. The caller must set every one.
  explicit Tensor(Shape shape);
  // The same, packed. `storage` is the shape's type, or f64 for any float.
  static Tensor Packed(Shape shape, DType storage);
  // The same, for bare numbers: packed if it is large.
  static Tensor ForNumbers(Shape shape);
  // The same, in a form that can hold any element of `sources`.
  static Tensor ForCopiesOf(Shape shape,
                            absl::Span<const Tensor* const> sources);
  static Tensor Filled(Shape shape, const Element& value);
  static Tensor Of(Shape shape, absl::Span<const double> numbers);
  static Tensor Tuple(std::vector<Tensor> parts);
  // The one part itself, or a tuple of several.
  static Tensor Collate(std::vector<Tensor> parts);
  // Little-endian, with one byte for a predicate. If `owner` keeps aligned
  // `bytes` alive and unchanged, a large array uses them without a copy.
  static absl::StatusOr<Tensor> FromBytes(
      Shape shape, absl::string_view bytes,
      const std::shared_ptr<const void>& owner = nullptr);

  bool has_value() const {
    return elements_ != nullptr || is_packed() || shape_.is_tuple();
  }
  bool is_packed() const { return packed_ != nullptr; }
  // Whether it is packed as doubles that nothing else refers to.
  bool can_be_overwritten() const {
    return packed_.use_count() == 1 && packed_->type() == DType::kF64 &&
           !packed_->has_view();
  }
  // Null unless it is packed.
  PackedNumbers* packed() const { return packed_.get(); }
  const Shape& shape() const { return shape_; }
  DType type() const { return shape_.type; }
  const Ints& dims() const { return shape_.dims; }
  int rank() const { return shape_.rank(); }
  int64_t size() const { return size_; }
  const std::vector<Tensor>& parts() const { return parts_; }

  Element At(int64_t i) const {
    return is_packed() ? packed_->At(i) : elements_[i];
  }
  // A packed tensor keeps only the printed value.
  void Set(int64_t i, const Element& x) {
    if (is_packed()) return packed_->Set(i, x);
    elements_[i] = x;
  }

  // These unpack a packed tensor, so prefer At() where it may be large.
  const Element& operator[](int64_t i) const { return View()[i]; }
  Element& operator[](int64_t i) { return mutable_elements()[i]; }
  absl::Span<const Element> elements() const {
    return {View(), static_cast<size_t>(size_)};
  }
  absl::Span<Element> mutable_elements() {
    if (is_packed()) *this = Clone();
    return {elements_.get(), static_cast<size_t>(size_)};
  }

  // A deep copy, with `marks` added to each element.
  Tensor Clone(uint8_t marks = 0) const;
  // A copy with only the values that `eval` prints: no enclosures and no marks,
  // as for an input.
  Tensor Plain() const;
  // The same, packed whatever its size.
  Tensor PackedPlain() const;
  // All marks that its elements have.
  uint8_t Marks() const;
  Tensor Reshaped(Ints dims) const;
  // The arrays in this tensor, tuples flattened.
  std::vector<Tensor> Leaves() const;
  std::string ToBytes() const;

 private:
  const Element* View() const {
    return is_packed() ? packed_->View() : elements_.get();
  }

  Shape shape_;
  int64_t size_ = 0;
  std::shared_ptr<Element[]> elements_;
  std::shared_ptr<PackedNumbers> packed_;
  std::vector<Tensor> parts_;
};

// The inputs or outputs of a graph, tuples flattened.
using Tensors = std::vector<Tensor>;

bool IsAllZeros(const Tensor& tensor);

}  // namespace misfold

#endif  // MISFOLD_VALUE_TENSOR_H_
