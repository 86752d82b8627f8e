// Graphs and tensors as HTML.

#ifndef MISFOLD_REPORT_DIAGRAM_H_
#define MISFOLD_REPORT_DIAGRAM_H_

#include <string>
#include <vector>

#include "ir/graph.h"

namespace misfold {

// An SVG of `graph`, in which the nodes that `other` lacks are marked.
std::string GraphDiagram(const Graph& graph, const Graph* other);

// A grid for each matrix of the tensor, with the elements at `marked` offsets
// marked.
std::string TensorDiagram(const Tensor& tensor,
                          const std::vector<int64_t>& marked = {});

}  // namespace misfold

#endif  // MISFOLD_REPORT_DIAGRAM_H_
