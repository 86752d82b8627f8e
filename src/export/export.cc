#include "export/export.h"

namespace misfold {

absl::StatusOr<Exported> Export(const Finding&, absl::string_view) {
  return Exported{};
}

}  // namespace misfold
