// The text of a user's file, and errors that point into it.

#ifndef MISFOLD_SUPPORT_SOURCE_H_
#define MISFOLD_SUPPORT_SOURCE_H_

#include <string>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"

namespace misfold {

class Source {
 public:
  // Keeps views of both. A UTF-8 byte-order mark is skipped.
  Source(absl::string_view name, absl::string_view text);

  absl::string_view text() const { return text_; }
  // The error with NAME:LINE:COLUMN in front.
  absl::Status ErrorAt(size_t offset, const absl::Status& error) const;
  // Refuses what is not UTF-8 text in a way that says so.
  absl::Status CheckIsText() const;

 private:
  absl::string_view name_;
  absl::string_view text_;
};

}  // namespace misfold

#endif  // MISFOLD_SUPPORT_SOURCE_H_
