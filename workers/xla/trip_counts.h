// A back end runs a loop as often as its known_trip_count says, and does not
// look at its condition. So that a wrong count shows in the graph, the worker
// spells that out.

#ifndef MISFOLD_TARGETS_XLA_WORKER_TRIP_COUNTS_H_
#define MISFOLD_TARGETS_XLA_WORKER_TRIP_COUNTS_H_

#include <cstdint>

#include "xla/hlo/ir/hlo_computation.h"
#include "xla/hlo/ir/hlo_module.h"
#include "xla/xla_data.pb.h"

namespace misfold::worker {

// Replaces each such loop by that many calls of its body.
inline absl::Status FollowTripCounts(xla::HloModule& module) {
  constexpr int64_t kMostCalls = 1000;
  for (xla::HloComputation* computation : module.MakeComputationPostOrder()) {
    for (xla::HloInstruction* loop : computation->MakeInstructionPostOrder()) {
      if (loop->opcode() != xla::HloOpcode::kWhile) continue;
      const auto config = loop->backend_config<xla::WhileLoopBackendConfig>();
      if (!config.ok() || !config->has_known_trip_count()) continue;
      const int64_t trips = config->known_trip_count().n();
      if (trips > kMostCalls)
        return absl::ResourceExhaustedError(
            "a trip count is too large to judge");
      xla::HloInstruction* state = loop->mutable_operand(0);
      for (int64_t trip = 0; trip < trips; ++trip)
        state = computation->AddInstruction(xla::HloInstruction::CreateCall(
            loop->shape(), {state}, loop->while_body()));
      if (absl::Status status = loop->ReplaceAllUsesWith(state); !status.ok())
        return status;
    }
  }
  return absl::OkStatus();
}

}  // namespace misfold::worker

#endif  // MISFOLD_TARGETS_XLA_WORKER_TRIP_COUNTS_H_
