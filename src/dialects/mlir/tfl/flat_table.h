// Reads the tables of a FlatBuffer without generated code. Nothing outside the
// bytes is ever read: what points there gives zeros, and marks the buffer.

#ifndef MISFOLD_DIALECTS_MLIR_TFL_FLAT_TABLE_H_
#define MISFOLD_DIALECTS_MLIR_TFL_FLAT_TABLE_H_

#include <cstdint>
#include <cstring>
#include <vector>

#include "absl/strings/string_view.h"

namespace misfold::tfl {

class FlatBytes {
 public:
  explicit FlatBytes(absl::string_view bytes) : bytes_(bytes) {}

  bool is_damaged() const { return is_damaged_; }

  absl::string_view Span(uint64_t start, uint64_t length) {
    if (start <= bytes_.size() && length <= bytes_.size() - start)
      return bytes_.substr(start, length);
    is_damaged_ = true;
    return {};
  }

  template <typename T>
  T At(uint64_t start) {
    T number = {};
    if (const absl::string_view span = Span(start, sizeof(T)); !span.empty())
      std::memcpy(&number, span.data(), sizeof(T));
    return number;
  }

  // Where the offset that is stored at `start` points.
  uint64_t Follow(uint64_t start) { return start + At<uint32_t>(start); }

 private:
  absl::string_view bytes_;
  bool is_damaged_ = false;
};

// Fields are numbered as in the schema. A table that is absent has no fields.
class FlatTable {
 public:
  static FlatTable Root(FlatBytes& bytes) { return {bytes, bytes.Follow(0)}; }

  bool Has(int field) const { return Place(field) != 0; }

  template <typename T>
  T Number(int field, T fallback = {}) const {
    return Has(field) ? bytes_->At<T>(Place(field)) : fallback;
  }

  FlatTable Table(int field) const { return {*bytes_, Target(field)}; }

  // The bytes of a string, or of a vector whose entries have this width.
  absl::string_view Bytes(int field, uint64_t width = 1) const {
    const uint64_t start = Target(field);
    return start == 0
               ? absl::string_view()
               : bytes_->Span(start + 4, width * bytes_->At<uint32_t>(start));
  }

  template <typename T>
  std::vector<T> Numbers(int field) const {
    const absl::string_view span = Bytes(field, sizeof(T));
    std::vector<T> numbers(span.size() / sizeof(T));
    if (!span.empty()) std::memcpy(numbers.data(), span.data(), span.size());
    return numbers;
  }

  std::vector<FlatTable> Tables(int field) const {
    std::vector<FlatTable> tables;
    const uint64_t length = Bytes(field, 4).size();
    for (uint64_t at = 0; at < length; at += 4)
      tables.push_back({*bytes_, bytes_->Follow(Target(field) + 4 + at)});
    return tables;
  }

 private:
  FlatTable(FlatBytes& bytes, uint64_t start) : bytes_(&bytes), start_(start) {}

  // A table starts with the distance to the list of its fields' offsets.
  uint64_t Place(int field) const {
    if (start_ == 0) return 0;
    const uint64_t list = start_ - bytes_->At<int32_t>(start_);
    const uint64_t entry = 4 + 2 * static_cast<uint64_t>(field);
    const uint16_t offset = entry < bytes_->At<uint16_t>(list)
                                ? bytes_->At<uint16_t>(list + entry)
                                : 0;
    return offset == 0 ? 0 : start_ + offset;
  }

  uint64_t Target(int field) const {
    return Has(field) ? bytes_->Follow(Place(field)) : 0;
  }

  FlatBytes* bytes_;
  uint64_t start_;
};

}  // namespace misfold::tfl

#endif  // MISFOLD_DIALECTS_MLIR_TFL_FLAT_TABLE_H_
