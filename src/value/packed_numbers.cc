#include "value/packed_numbers.h"

#include <cstring>

#include "value/bitwise.h"

namespace misfold {
namespace {

static_assert(std::endian::native == std::endian::little);

template <typename T>
T ReadWord(const char* data, int64_t i) {
  T word;
  std::memcpy(&word, data + i * sizeof(T), sizeof(T));
  return word;
}

template <typename T>
void WriteWord(char* data, int64_t i, T word) {
  std::memcpy(data + i * sizeof(T), &word, sizeof(T));
}

}  // namespace

PackedNumbers::PackedNumbers(DType type, int64_t count,
                             std::shared_ptr<char[]> data)
    : type_(type), count_(count), data_(std::move(data)) {
  if (data_ == nullptr) data_.reset(new char[count * ByteWidth(type)]);
}

Element PackedNumbers::At(int64_t i) const {
  if (type_ == DType::kF32) return Element::Real(ReadWord<float>(data(), i));
  switch (ByteWidth(type_)) {
    case 1:
      return FromBitPattern(type_, ReadWord<uint8_t>(data(), i));
    case 2:
      return FromBitPattern(type_, ReadWord<uint16_t>(data(), i));
    case 4:
      return FromBitPattern(type_, ReadWord<uint32_t>(data(), i));
    default:
      return FromBitPattern(type_, ReadWord<uint64_t>(data(), i));
  }
}

void PackedNumbers::Set(int64_t i, const Element& x) {
  const uint64_t pattern = ToBitPattern(type_, x);
  switch (ByteWidth(type_)) {
    case 1:
      return WriteWord(data(), i, static_cast<uint8_t>(pattern));
    case 2:
      return WriteWord(data(), i, static_cast<uint16_t>(pattern));
    case 4:
      return WriteWord(data(), i, static_cast<uint32_t>(pattern));
    default:
      return WriteWord(data(), i, pattern);
  }
}

const Element* PackedNumbers::View() const {
  std::call_once(view_made_, [this] {
    view_ = std::make_unique_for_overwrite<Element[]>(count_);
    for (int64_t i = 0; i < count_; ++i) view_[i] = At(i);
  });
  return view_.get();
}

}  // namespace misfold
