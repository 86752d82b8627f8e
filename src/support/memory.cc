#include "support/memory.h"

#include "absl/strings/str_cat.h"

namespace misfold {

absl::Status OutOfMemoryError(absl::string_view activity,
                              const std::bad_alloc& failure) {
  const auto* sized = dynamic_cast<const AllocationFailure*>(&failure);
  return absl::ResourceExhaustedError(absl::StrCat(
      "out of memory: ", activity, " needs ",
      sized != nullptr ? absl::StrCat((sized->bytes() >> 20) + 1, " MB more")
                       : "more than there is"));
}

}  // namespace misfold
