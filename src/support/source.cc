#include "support/source.h"

#include <algorithm>

#include "absl/strings/strip.h"
#include "support/status.h"

namespace misfold {

Source::Source(absl::string_view name, absl::string_view text)
    : name_(name), text_(absl::StripPrefix(text, "\xEF\xBB\xBF")) {}

absl::Status Source::ErrorAt(size_t offset, const absl::Status& error) const {
  if (error.ok()) return error;
  const absl::string_view before = text_.substr(0, offset);
  const size_t line_start = before.rfind('\n') + 1;  // 0 on the first line.
  return At(absl::StrCat(name_, ":",
                         std::count(before.begin(), before.end(), '\n') + 1,
                         ":", before.size() - line_start + 1),
            error);
}

absl::Status Source::CheckIsText() const {
  const size_t zero = text_.find('\0');
  if (zero == absl::string_view::npos) return absl::OkStatus();
  return ErrorAt(zero, Invalid("found a NUL byte: the file is binary or "
                               "UTF-16, and must be UTF-8 text"));
}

}  // namespace misfold
