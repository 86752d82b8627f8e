// What release 0.1 called the types that all dialects now share.

#ifndef MISFOLD_RETIRED_ONNX_NAMES_H_
#define MISFOLD_RETIRED_ONNX_NAMES_H_

namespace misfold {

struct AttributeSchema;
struct DeclaredInput;
struct Schema;

using OnnxAttribute = AttributeSchema;
using OnnxInput = DeclaredInput;
using OnnxSchema = Schema;

namespace kit {}
namespace onnx_ops {
using namespace kit;  // NOLINT(google-build-using-namespace)
}  // namespace onnx_ops

}  // namespace misfold

#endif  // MISFOLD_RETIRED_ONNX_NAMES_H_
