// The names under which a program calls an op. PyTorch's namespaces share many
// names, and often not what the arguments mean.

#ifndef MISFOLD_DIALECTS_ATEN_SPELLINGS_H_
#define MISFOLD_DIALECTS_ATEN_SPELLINGS_H_

#include "dialects/aten/functionalizer.h"

namespace misfold::aten {

// In a path, this stands for the tensor whose method is called.
inline constexpr absl::string_view kTensorClass = "torch.Tensor";

// `path` is as in "torch.nn.functional.elu" or "torch.ops.aten.add.Tensor".
absl::StatusOr<Argument> CallByPath(Functionalizer& functionalizer,
                                    absl::string_view path,
                                    Arguments positional, Keywords keywords);

// A member of torch that is not called, such as "torch.float32".
absl::StatusOr<Argument> ValueByPath(absl::string_view path);

}  // namespace misfold::aten

#endif  // MISFOLD_DIALECTS_ATEN_SPELLINGS_H_
