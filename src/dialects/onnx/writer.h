// Converts graphs to ONNX models.

#ifndef MISFOLD_DIALECTS_ONNX_WRITER_H_
#define MISFOLD_DIALECTS_ONNX_WRITER_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "ir/graph.h"

namespace misfold {

// Refuses a graph that has ops of HLO.
absl::Status CheckIsOnnx(const Graph& graph);

// What the model calls each node.
std::vector<std::string> OnnxNames(const Graph& graph);
// The same for the parameters, by number.
std::vector<std::string> OnnxInputNames(const Graph& graph);
// What it calls its outputs.
std::vector<std::string> OnnxOutputNames(const Graph& graph);

// A serialized model, of the graph's opset or the first that has all of its
// nodes. For a graph that has not been edited, it returns the bytes of the
// original model.
absl::StatusOr<std::string> WriteOnnx(const Graph& graph);

// The same in ONNX's text syntax.
absl::StatusOr<std::string> WriteOnnxText(const Graph& graph);

}  // namespace misfold

#endif  // MISFOLD_DIALECTS_ONNX_WRITER_H_
