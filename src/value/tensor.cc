#include "value/tensor.h"

#include <bit>
#include <cstring>

#include "absl/algorithm/container.h"
#include "support/status.h"
#include "value/bitwise.h"

namespace misfold {

static_assert(std::endian::native == std::endian::little);

Tensor::Tensor(Shape shape)
    : shape_(std::move(shape)),
      size_(shape_.element_count()),
      elements_(std::make_shared_for_overwrite<Element[]>(
          std::max<int64_t>(size_, 1))) {}

Tensor Tensor::Filled(Shape shape, const Element& value) {
  Tensor tensor(std::move(shape));
  std::fill_n(tensor.elements_.get(), tensor.size_, value);
  return tensor;
}

Tensor Tensor::Of(Shape shape, absl::Span<const double> numbers) {
  Tensor tensor(std::move(shape));
  for (int64_t i = 0; i < tensor.size_; ++i)
    tensor[i] = Element::Of(tensor.type(), numbers.at(i));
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

absl::StatusOr<Tensor> Tensor::FromBytes(Shape shape, absl::string_view bytes) {
  const int width = ByteWidth(shape.type);
  MISFOLD_REQUIRE(
      !shape.is_tuple() && std::ssize(bytes) == shape.element_count() * width,
      bytes.size(), " bytes do not make a ", shape.ToString());
  Tensor tensor(std::move(shape));
  for (int64_t i = 0; i < tensor.size_; ++i) {
    uint64_t pattern = 0;
    std::memcpy(&pattern, bytes.data() + i * width, width);
    tensor[i] = FromBitPattern(tensor.type(), pattern);
  }
  return tensor;
}

std::string Tensor::ToBytes() const {
  const int width = ByteWidth(type());
  std::string bytes(size_ * width, '\0');
  for (int64_t i = 0; i < size_; ++i) {
    const uint64_t pattern = ToBitPattern(type(), elements_[i]);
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
  for (int64_t i = 0; i < size_; ++i) clone[i] = elements_[i].With(marks);
  return clone;
}

Tensor Tensor::Plain() const {
  Tensor plain = Clone();
  for (Tensor& part : plain.parts_) part = part.Plain();
  for (Element& x : plain.mutable_elements())
    x = IsFloat(type()) ? Element::Real(x.real()) : Element::Integer(x.bits);
  return plain;
}

Tensor Tensor::Reshaped(Ints dims) const {
  Tensor reshaped = *this;
  reshaped.shape_.dims = std::move(dims);
  return reshaped;
}

std::vector<Tensor> Tensor::Leaves() const {
  if (!shape_.is_tuple()) return {*this};
  std::vector<Tensor> leaves;
  leaves.reserve(parts_.size());
  for (const Tensor& part : parts_) {
    for (Tensor& leaf : part.Leaves()) leaves.push_back(std::move(leaf));
  }
  return leaves;
}

bool IsAllZeros(const Tensor& tensor) {
  return absl::c_all_of(tensor.elements(), [&](const Element& x) {
    return x.number(tensor.type()) == 0;
  });
}

}  // namespace misfold
