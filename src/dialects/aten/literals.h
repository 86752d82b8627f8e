// Python's numbers and strings, and the tensors and shapes made of them.

#ifndef MISFOLD_DIALECTS_ATEN_LITERALS_H_
#define MISFOLD_DIALECTS_ATEN_LITERALS_H_

#include "absl/status/statusor.h"
#include "dialects/aten/argument.h"

namespace misfold::aten {

// The sign is given apart, since the lowest int64 has no opposite.
absl::StatusOr<Argument> NumberOfToken(absl::string_view token,
                                       bool is_negative = false);
// Without its quotes.
absl::StatusOr<absl::string_view> TextOfToken(absl::string_view token);

// torch.tensor(data, dtype=type)
absl::StatusOr<Tensor> TensorOfLists(const Argument& data,
                                     std::optional<DType> type);

// As in "f32[n=2,3]", where the first size has a name.
absl::StatusOr<Shape> ShapeOfText(absl::string_view text, Ints& named_axes);

}  // namespace misfold::aten

#endif  // MISFOLD_DIALECTS_ATEN_LITERALS_H_
