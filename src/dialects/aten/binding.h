// From the arguments of a call to a node, and back.

#ifndef MISFOLD_DIALECTS_ATEN_BINDING_H_
#define MISFOLD_DIALECTS_ATEN_BINDING_H_

#include "dialects/aten/definition.h"

namespace misfold::aten {

// One argument for each parameter, as Python would match them.
absl::StatusOr<Arguments> MatchArguments(const AtenSchema& schema,
                                         Arguments positional,
                                         Keywords keywords);

// The node for one argument for each parameter. Its tensors are nodes of
// `graph`. The shape is not inferred yet.
absl::StatusOr<Node> NodeOfCall(const Graph& graph, const Op& op,
                                const Arguments& arguments,
                                bool is_in_place = false);

// The inverse of NodeOfCall.
Arguments ArgumentsOf(const Graph& graph, const Node& node);

// The Python number or None that the node has for this parameter.
Argument ScalarOf(const Node& node, const Parameter& parameter);

}  // namespace misfold::aten

#endif  // MISFOLD_DIALECTS_ATEN_BINDING_H_
