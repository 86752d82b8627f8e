// Gives a generated graph what real calls have, and what generated code depends
// on: writes to inputs, strides, aliases, earlier calls and gradients.

#ifndef MISFOLD_DIALECTS_ATEN_CALL_GENERATION_H_
#define MISFOLD_DIALECTS_ATEN_CALL_GENERATION_H_

#include "ir/op.h"
#include "support/random.h"

namespace misfold::aten {

// These are members of SearchProfile.
bool Fuses(const Op& op);
void VaryCall(Graph& graph, Random& random);
bool AddGradients(Graph& graph);

}  // namespace misfold::aten

#endif  // MISFOLD_DIALECTS_ATEN_CALL_GENERATION_H_
