// Tensors as nested JSON arrays. "nan", "inf" and "-inf" are strings.

#ifndef MISFOLD_FINDINGS_TENSOR_JSON_H_
#define MISFOLD_FINDINGS_TENSOR_JSON_H_

#include "support/json.h"
#include "value/tensor.h"

namespace misfold {

std::string TensorsJson(const Tensors& tensors);

// Reads one nested array for each of `shapes`.
absl::StatusOr<Tensors> ReadTensors(const Source& source, const Json& list,
                                    const std::vector<Shape>& shapes);

// ["f32[2]", ...].
std::string ShapesJson(const Tensors& tensors);

}  // namespace misfold

#endif  // MISFOLD_FINDINGS_TENSOR_JSON_H_
