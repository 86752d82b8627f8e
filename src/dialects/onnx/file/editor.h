// Edits a user's model as its file has it.

#ifndef MISFOLD_DIALECTS_ONNX_FILE_EDITOR_H_
#define MISFOLD_DIALECTS_ONNX_FILE_EDITOR_H_

#include "ir/file_editor.h"

namespace misfold {

const FileEditor& OnnxFileEditor();

}  // namespace misfold

#endif  // MISFOLD_DIALECTS_ONNX_FILE_EDITOR_H_
