#include "oracle/skip.h"

namespace misfold {
namespace {

const char* TextOf(SkipReason reason) {
  switch (reason) {
    case SkipReason::kNotRun:
      return "stopped before it ran";
    case SkipReason::kAllUndecided:
      return "every element is undecided";
    case SkipReason::kMostlyUndecided:
      return "an output is mostly undecided";
    case SkipReason::kAllUnspecified:
      return "every element is unspecified";
    case SkipReason::kOutputUnspecified:
      return "an output is unspecified";
    default:
      return "";
  }
}

}  // namespace

Skip::Skip(SkipReason reason) : reason_(reason), text_(TextOf(reason)) {}

}  // namespace misfold
