// How reports list the nodes of an ONNX graph.

#ifndef MISFOLD_DIALECTS_ONNX_LISTING_H_
#define MISFOLD_DIALECTS_ONNX_LISTING_H_

#include <string>
#include <vector>

#include "ir/graph.h"

namespace misfold {

// What follows "NAME = " for each node. The attributes are those that the model
// states, so one that is left out has ONNX's default.
std::vector<std::string> OnnxNodeTexts(const Graph& graph);

}  // namespace misfold

#endif  // MISFOLD_DIALECTS_ONNX_LISTING_H_
