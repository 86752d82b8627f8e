// Changes to a graph's nodes and edges, for rewriting, mutation and shrinking.

#ifndef MISFOLD_IR_EDIT_H_
#define MISFOLD_IR_EDIT_H_

#include "ir/op.h"

namespace misfold {

// Drops what the root does not use. Parameters stay unless `drop_parameters`;
// then the rest are numbered in order of position.
void RemoveDeadNodes(Graph& graph, bool drop_parameters = false);

// Makes the users of `from`, and the root, use `to`, which must come before
// them in the graph.
void ReplaceUses(Graph& graph, NodeId from, NodeId to);

// Turns a node into a new parameter that holds `input`, if that has a value.
void MakeParameter(const OpTable& ops, Graph& graph, NodeId id,
                   Tensor input = {});
void MakeConstant(const OpTable& ops, Graph& graph, NodeId id, Tensor value);

// Makes these nodes the results, in a tuple if there are several.
void SetOutputs(const OpTable& ops, Graph& graph, const NodeIds& outputs);

// Puts the nodes in the order in which the root first needs them, and numbers
// the parameters so. Drops all that is dead.
void SortCanonically(Graph& graph);

// Stores each input value in its parameter node, so that it stays with the
// parameter when the graph is edited. Parameters that are tuples become tuples
// of parameters.
Graph BindInputs(const OpTable& ops, const Graph& graph, const Tensors& inputs);
// The inputs that BindInputs stored, or nothing if a parameter has none.
std::optional<Tensors> BoundInputs(const Graph& graph);

void ForgetNames(Graph& graph);

// In a graph of core ops with kDonated: the numbers of each input and of the
// output that may take its place. As in JAX, that is the first of its shape.
std::vector<std::pair<int, int>> DonatedInputs(const Graph& graph);

// Replaces the uses of `id` by an inlined copy of `body`, applied to
// `arguments`. Those must come before `id`. Returns false and changes nothing
// if the shapes do not fit.
bool Inline(Graph& graph, NodeId id, const Graph& body,
            const NodeIds& arguments);

}  // namespace misfold

#endif  // MISFOLD_IR_EDIT_H_
