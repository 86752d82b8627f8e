#include "value/tensor.h"

#include <cstring>

#include "absl/algorithm/container.h"
#include "support/status.h"
#include "value/bitwise.h"

namespace misfold {

Tensor::Tensor(Shape shape)
    : shape_(std::move(shape)),
      size_(shape_.element_count()),
      elements_(std::make_shared_for_overwrite<Element[]>(
          std::max<int64_t>(size_, 1))) {}

Tensor Tensor::Packed(Shape shape, DType storage) {
  Tensor tensor;
  tensor.size_ = shape.element_count();
  tensor.shape_ = std::move(shape);
  tensor.packed_ = std::make_shared<PackedNumbers>(storage, tensor.size_);
  return tensor;
}

Tensor Tensor::ForNumbers(Shape shape) {
  const DType type = shape.type;
  return shape.element_count() < kPackedFrom ? Tensor(std::move(shape))
                                             : Packed(std::move(shape), type);
}

Tensor Tensor::ForCopiesOf(Shape shape,
                           absl::Span<const Tensor* const> sources) {
  DType storage = shape.type;
  for (const Tensor* source : sources) {
    if (!source->is_packed()) return Tensor(std::move(shape));
    if (source->packed_->type() != shape.type) storage = DType::kF64;
  }
  return Packed(std::move(shape), storage);
}

Tensor Tensor::Filled(Shape shape, const Element& value) {
  Tensor tensor(std::move(shape));
  std::fill_n(tensor.elements_.get(), tensor.size_, value);
  return tensor;
}

Tensor Tensor::Of(Shape shape, absl::Span<const double> numbers) {
  Tensor tensor = ForNumbers(std::move(shape));
  for (int64_t i = 0; i < tensor.size_; ++i)
    tensor.Set(i, Element::Of(tensor.type(), numbers.at(i)));
  return tensor;
}

Tensor Tensor::Tuple(std::vector<Tensor> parts) {
  Tensor tuple;
  tuple.shape_.type = DType::kTuple;
  tuple.shape_.parts.reserve(parts.size());
  for (const Tensor& part : parts) tuple.shape_.parts.push_back(part.shape_);
  tuple.parts_ = std::move(parts);
  return tuple;
}

Tensor Tensor::Collate(std::vector<Tensor> parts) {
  return parts.size() == 1 ? std::move(parts[0]) : Tuple(std::move(parts));
}

absl::StatusOr<Tensor> Tensor::FromBytes(
    Shape shape, absl::string_view bytes,
    const std::shared_ptr<const void>& owner) {
  const int width = ByteWidth(shape.type);
  MISFOLD_REQUIRE(
      !shape.is_tuple() && std::ssize(bytes) == shape.element_count() * width,
      bytes.size(), " bytes do not make a ", shape.ToString());
  Tensor tensor;
  tensor.size_ = shape.element_count();
  if (tensor.size_ >= kPackedFrom && shape.type != DType::kPred) {
    std::shared_ptr<char[]> lent;
    if (owner != nullptr) lent = {owner, const_cast<char*>(bytes.data())};
    tensor.packed_ =
        std::make_shared<PackedNumbers>(shape.type, tensor.size_, lent);
    if (lent == nullptr) absl::c_copy(bytes, tensor.packed_->data());
    tensor.shape_ = std::move(shape);
    return tensor;
  }
  tensor = ForNumbers(std::move(shape));
  for (int64_t i = 0; i < tensor.size_; ++i) {
    uint64_t pattern = 0;
    std::memcpy(&pattern, bytes.data() + i * width, width);
    tensor.Set(i, FromBitPattern(tensor.type(), pattern));
  }
  return tensor;
}

std::string Tensor::ToBytes() const {
  if (is_packed() && packed_->type() == type())
    return std::string(packed_->bytes());
  const int width = ByteWidth(type());
  std::string bytes(size_ * width, '\0');
  for (int64_t i = 0; i < size_; ++i) {
    const uint64_t pattern = ToBitPattern(type(), At(i));
    std::memcpy(bytes.data() + i * width, &pattern, width);
  }
  return bytes;
}

Tensor Tensor::Clone(uint8_t marks) const {
  if (shape_.is_tuple()) {
    Tensor clone = *this;
    for (Tensor& part : clone.parts_) part = part.Clone(marks);
    return clone;
  }
  Tensor clone(shape_);
  for (int64_t i = 0; i < size_; ++i) clone.elements_[i] = At(i).With(marks);
  return clone;
}

Tensor Tensor::Plain() const {
  if (shape_.is_tuple()) {
    Tensor plain = *this;
    for (Tensor& part : plain.parts_) part = part.Plain();
    return plain;
  }
  if (is_packed() && packed_->type() == type()) return *this;
  Tensor plain = ForNumbers(shape_);
  for (int64_t i = 0; i < size_; ++i)
    plain.Set(i, IsFloat(type()) ? Element::Of(type(), At(i).real())
                                 : Element::Integer(At(i).bits));
  return plain;
}

Tensor Tensor::PackedPlain() const {
  if (is_packed()) return *this;
  Tensor plain = Packed(shape_, type());
  for (int64_t i = 0; i < size_; ++i) plain.Set(i, elements_[i]);
  return plain;
}

uint8_t Tensor::Marks() const {
  uint8_t marks = 0;
  for (const Tensor& part : parts_) marks |= part.Marks();
  for (int64_t i = 0; i < size_ && !is_packed(); ++i)
    marks |= elements_[i].marks;
  return marks;
}

Tensor Tensor::Reshaped(Ints dims) const {
  Tensor reshaped = *this;
  reshaped.shape_.dims = std::move(dims);
  return reshaped;
}

std::vector<Tensor> Tensor::Leaves() const {
  if (!shape_.is_tuple()) return std::vector<Tensor>(1, *this);
  std::vector<Tensor> leaves;
  leaves.reserve(parts_.size());
  for (const Tensor& part : parts_) {
    if (!part.shape_.is_tuple()) {
      leaves.push_back(part);
      continue;
    }
    for (Tensor& leaf : part.Leaves()) leaves.push_back(std::move(leaf));
  }
  return leaves;
}

bool IsAllZeros(const Tensor& tensor) {
  for (int64_t i = 0; i < tensor.size(); ++i) {
    if (tensor.At(i).number(tensor.type()) != 0) return false;
  }
  return true;
}

}  // namespace misfold
