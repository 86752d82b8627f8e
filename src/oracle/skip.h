// Why a graph was not judged.

#ifndef MISFOLD_ORACLE_SKIP_H_
#define MISFOLD_ORACLE_SKIP_H_

#include <string>

#include "absl/strings/string_view.h"

namespace misfold {

enum class SkipReason {
  kNone,
  // Its batch was cut short.
  kNotRun,
  kAllUndecided,
  kMostlyUndecided,
  kAllUnspecified,
  kOutputUnspecified,
  // One that only its text tells, such as a worker's own.
  kOther
};

class Skip {
 public:
  Skip() = default;
  // With the usual text for that reason.
  explicit Skip(SkipReason reason);
  // A summary, and then optionally ": " and details. It must not be empty.
  explicit Skip(absl::string_view text)
      : reason_(SkipReason::kOther), text_(text) {}

  bool empty() const { return reason_ == SkipReason::kNone; }
  SkipReason reason() const { return reason_; }
  const std::string& text() const { return text_; }
  // The part of the text that is the same for many graphs.
  std::string summary() const { return text_.substr(0, text_.find(": ")); }

 private:
  SkipReason reason_ = SkipReason::kNone;
  std::string text_;
};

}  // namespace misfold

#endif  // MISFOLD_ORACLE_SKIP_H_
