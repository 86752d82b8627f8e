// A contiguous array of numbers in their own type, such as 4 bytes for each
// f32. It has no enclosures or marks.

#ifndef MISFOLD_VALUE_PACKED_NUMBERS_H_
#define MISFOLD_VALUE_PACKED_NUMBERS_H_

#include <memory>
#include <mutex>

#include "absl/strings/string_view.h"
#include "value/element.h"

namespace misfold {

class PackedNumbers {
 public:
  // Without `data`, the caller sets every number.
  PackedNumbers(DType type, int64_t count,
                std::shared_ptr<char[]> data = nullptr);

  DType type() const { return type_; }
  char* data() const { return data_.get(); }
  absl::string_view bytes() const {
    return {data(), static_cast<size_t>(count_ * ByteWidth(type_))};
  }

  Element At(int64_t i) const;
  // Keeps the printed value of `x`, and no enclosure or mark.
  void Set(int64_t i, const Element& x);

  // All numbers as Elements. They are made on the first call and then kept, at
  // ten times the size of an f32.
  const Element* View() const;
  bool has_view() const { return view_ != nullptr; }

 private:
  DType type_;
  int64_t count_;
  std::shared_ptr<char[]> data_;
  mutable std::once_flag view_made_;
  mutable std::unique_ptr<Element[]> view_;
};

}  // namespace misfold

#endif  // MISFOLD_VALUE_PACKED_NUMBERS_H_
