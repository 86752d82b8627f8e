// How a case fails. Reduction accepts a smaller case only if its symptom is the
// same.

#ifndef MISFOLD_CHECK_SYMPTOM_H_
#define MISFOLD_CHECK_SYMPTOM_H_

#include <string>

#include "oracle/verdict.h"

namespace misfold {

struct Symptom {
  static Symptom Of(const Verdict& verdict);
  bool operator==(const Symptom&) const = default;

  Kind kind = Kind::kNone;
  std::string stage;
  // Its canonical name, if it has one.
  std::string pass;
  // The Gist of the optimizer's message, for Cause::kInMessage.
  std::string gist;
  Cause cause = Cause::kInMessage;
  bool pass_spans_stages = false;
};

// Whether two symptoms are equal apart from line numbers, which change between
// versions.
bool SameAcrossVersions(const Symptom& a, const Symptom& b);
std::string WithoutDigits(std::string text);

// Whether reproducing this verdict is slow, because the target runs until its
// time or memory limit.
bool IsSlowToRepeat(const Verdict& verdict);

bool HasSourceLine(absl::string_view text);

// The start of a message, without the names, shapes and numbers of one graph.
// Source lines are kept.
std::string Gist(absl::string_view message);

}  // namespace misfold

#endif  // MISFOLD_CHECK_SYMPTOM_H_
