// A case that has several parts: functions, or the passes of a dump.

#ifndef MISFOLD_API_PARTS_H_
#define MISFOLD_API_PARTS_H_

#include "api/sized_case.h"

namespace misfold {

// Joins the verdicts on the parts of a case, such as its functions. The first
// part that fails gives the verdict. Otherwise the case passes only if every
// part was judged.
class PartVerdicts {
 public:
  // Returns the error if it is not about this part alone.
  absl::Status Add(const std::string& part, absl::StatusOr<JudgedCase> judged);
  bool has_failure() const { return !failing_.empty(); }
  // `noun` is what the parts are, such as "function". Needs a part. If each
  // gave an error, it returns the first.
  absl::StatusOr<JudgedCase> Finish(absl::string_view noun) &&;

 private:
  std::optional<JudgedCase> shown_;
  bool has_verdict_ = false;
  absl::Status first_error_;
  std::vector<std::string> agreeing_;
  std::vector<std::string> failing_;
  std::vector<std::string> unjudged_;
};

}  // namespace misfold

#endif  // MISFOLD_API_PARTS_H_
