// The ways in which a program can be called. None changes its values.

#ifndef MISFOLD_DIALECTS_ATEN_CIRCUMSTANCES_H_
#define MISFOLD_DIALECTS_ATEN_CIRCUMSTANCES_H_

#include <array>

#include "ir/dialect.h"

namespace misfold::aten {

// The bits of Graph::circumstances, in the order of kCircumstances.
inline constexpr uint32_t kWithGradients = 1;
inline constexpr uint32_t kTransposedInputs = 2;
inline constexpr uint32_t kViewArguments = 4;
inline constexpr uint32_t kNumberArguments = 8;
inline constexpr uint32_t kAfterOtherSizes = 16;
inline constexpr uint32_t kAfterCopies = 32;
inline constexpr uint32_t kForeachForms = 64;
inline constexpr uint32_t kOnCuda = 128;

inline constexpr auto kCircumstances = std::to_array<Circumstance>({
    {"gradients", "gradients"},
    {"transposed", "inputs that are stored transposed, or with channels last"},
    {"views", "arguments that are views of larger tensors"},
    {"numbers", "Python numbers as arguments, after calls with other ones"},
    {"sizes", "earlier calls with other sizes"},
    {"copies", "an earlier call with separate, contiguous tensors"},
    {"foreach", "the foreach form of its ops"},
    {"cuda", "a CUDA device"},
});

// The numbers of the inputs whose gradients follow the graph's own results:
// all floats that it does not write to.
Ints InputsWithGradients(const Graph& graph);

// Dialect::output_title.
std::string OutputTitle(const Graph& graph, int output);

}  // namespace misfold::aten

#endif  // MISFOLD_DIALECTS_ATEN_CIRCUMSTANCES_H_
