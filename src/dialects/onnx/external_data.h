// The weights that an ONNX model keeps in files beside it.

#ifndef MISFOLD_DIALECTS_ONNX_EXTERNAL_DATA_H_
#define MISFOLD_DIALECTS_ONNX_EXTERNAL_DATA_H_

#include "support/files.h"

namespace onnx {
class GraphProto;
}

namespace misfold {

// Loads those weights into the graph of the model that was read from
// `model_path`. An untrusted model must not be able to read the user's other
// files, so data outside the model's folder is refused.
absl::Status LoadExternalData(const Path& model_path, onnx::GraphProto& graph);

}  // namespace misfold

#endif  // MISFOLD_DIALECTS_ONNX_EXTERNAL_DATA_H_
