// Running out of memory, as an error like any other.

#ifndef MISFOLD_SUPPORT_MEMORY_H_
#define MISFOLD_SUPPORT_MEMORY_H_

#include <cstddef>
#include <new>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"

namespace misfold {

// What the misfold program's operator new throws. Other programs throw a plain
// bad_alloc, which does not say how much was asked for.
class AllocationFailure : public std::bad_alloc {
 public:
  explicit AllocationFailure(size_t bytes) : bytes_(bytes) {}
  size_t bytes() const { return bytes_; }

 private:
  size_t bytes_;
};

// ResourceExhausted, as "out of memory: ACTIVITY needs 640 MB more".
absl::Status OutOfMemoryError(absl::string_view activity,
                              const std::bad_alloc& failure);

// The Status or StatusOr that `work` returns, or else an OutOfMemoryError.
template <typename Work>
auto WithinMemory(absl::string_view activity, const Work& work)
    -> decltype(work()) {
  try {
    return work();
  } catch (const std::bad_alloc& failure) {
    return OutOfMemoryError(activity, failure);
  }
}

}  // namespace misfold

#endif  // MISFOLD_SUPPORT_MEMORY_H_
