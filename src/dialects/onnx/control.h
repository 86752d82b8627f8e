// If, Loop and Scan. A body cannot see outer values, so what a subgraph
// captures from outer scopes is passed to it: those are the node's last
// operands, and the body's last parameters.

#ifndef MISFOLD_DIALECTS_ONNX_CONTROL_H_
#define MISFOLD_DIALECTS_ONNX_CONTROL_H_

#include <vector>

#include "ir/op.h"

namespace misfold {

// The fields of Loop. Its operands are the trip count, the condition, the
// carried values and the captures.
//
// Scan outputs have a row for each trip, so a Loop with such outputs omits the
// first two operands, and has kFixedTrips and kTrueCondition in their place.
enum LoopField { kLoopOmissions, kLoopCarried, kFixedTrips, kTrueCondition };

// The fields of Scan. Its operands are the carried values, the scanned arrays
// and the captures.
enum ScanField {
  kScanCarried,
  kScanInputs,
  kScanInputAxes,
  kScanInputDirections,
  kScanOutputAxes,
  kScanOutputDirections
};

std::vector<Op> OnnxControlOps();

// How many parameters of the node's bodies its subgraphs declare as inputs.
int64_t SubgraphInputCount(const Node& node);
int64_t CaptureCount(const Node& node);
bool HasScanOutputs(const Node& loop);

}  // namespace misfold

#endif  // MISFOLD_DIALECTS_ONNX_CONTROL_H_
