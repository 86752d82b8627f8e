// Elements and tensors as text.

#ifndef MISFOLD_VALUE_TEXT_H_
#define MISFOLD_VALUE_TEXT_H_

#include <string>

#include "absl/status/statusor.h"
#include "value/tensor.h"

namespace misfold {

// The shortest text that reads back as the same value: 3, 0.1, true, -inf, nan.
std::string ElementText(DType type, const Element& x);

// Reads what ElementText writes. An integer must be whole and in range.
absl::StatusOr<Element> ParseElement(DType type, absl::string_view text);

struct ArrayStyle {
  char open = '[';
  char close = ']';
  std::string (*element)(DType, const Element&) = ElementText;
};

// Nested lists, or a bare element for a scalar.
std::string TensorText(const Tensor& tensor, ArrayStyle style = {});

}  // namespace misfold

#endif  // MISFOLD_VALUE_TEXT_H_
