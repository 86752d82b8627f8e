// Tensors as nested JSON arrays. "nan", "inf" and "-inf" are strings.

#ifndef MISFOLD_CASES_TENSOR_JSON_H_
#define MISFOLD_CASES_TENSOR_JSON_H_

#include "support/json.h"
#include "support/json_value.h"
#include "value/tensor.h"

namespace misfold {

JsonValue TensorsValue(const Tensors& tensors);

// Reads one nested array for each of `shapes`. The elements come from `source`,
// so `list` may be truncated (see ParseJson).
absl::StatusOr<Tensors> ReadTensors(const Source& source, const Json& list,
                                    const std::vector<Shape>& shapes);

absl::StatusOr<Tensor> ReadTensor(const Source& source, const Json& json,
                                  const Shape& shape);

// ["f32[2]", ...].
JsonValue ShapesValue(const Tensors& tensors);

}  // namespace misfold

#endif  // MISFOLD_CASES_TENSOR_JSON_H_
