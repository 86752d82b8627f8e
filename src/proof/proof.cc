#include "proof/proof.h"

namespace misfold {

absl::string_view Proof::name() const {
  if (status == Status::kUnknown) return "unknown";
  return status == Status::kProved ? "proved" : "refuted";
}

void Proof::Add(const Proof& other) {
  if (other.status > status) cause = other.cause;
  status = std::max(status, other.status);
  rounds_constants = rounds_constants || other.rounds_constants;
  omits_execution = omits_execution || other.omits_execution;
}

}  // namespace misfold
