// What is known of a rewrite beyond the inputs that were tried.

#ifndef MISFOLD_PROOF_PROOF_H_
#define MISFOLD_PROOF_PROOF_H_

#include <string>

#include "absl/strings/string_view.h"

namespace misfold {

struct Proof {
  // From the most comforting to the least.
  enum class Status { kProved, kUnknown, kRefuted };

  // "proved", "unknown" or "refuted".
  absl::string_view name() const;
  // Makes this a proof of both rewrites.
  void Add(const Proof& other);

  Status status = Status::kUnknown;
  // For kUnknown: why, in words that fit many rewrites.
  std::string cause;
  // Whether it takes a folded constant for the number that it was rounded from.
  bool rounds_constants = false;
  // Whether the target also ran the graph, which only tests can judge.
  bool omits_execution = false;
};

}  // namespace misfold

#endif  // MISFOLD_PROOF_PROOF_H_
