// What a model says about its origin, and not about what it computes.

#ifndef MISFOLD_DIALECTS_ONNX_FILE_METADATA_H_
#define MISFOLD_DIALECTS_ONNX_FILE_METADATA_H_

#include "dialects/onnx/file/draft.h"

namespace misfold::onnx_file {

// Also renames nodes and graphs, whose names often tell the source code.
// Returns the new name for each old name of a node.
std::map<std::string, std::string> RemoveMetadata(onnx::ModelProto& model);

// Names each value after its op. Functions have their own names, and keep them.
void RenameValues(Draft& draft);

}  // namespace misfold::onnx_file

#endif  // MISFOLD_DIALECTS_ONNX_FILE_METADATA_H_
