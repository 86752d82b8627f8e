// Stage `kernel`: the accelerator's arithmetic unit. It shares no arithmetic
// with the interpreter, which stands in for the host on all other ops.

#ifndef MISFOLD_TARGETS_SAMPLE_KERNEL_H_
#define MISFOLD_TARGETS_SAMPLE_KERNEL_H_

#include "targets/sample/operation.h"
#include "targets/sample/rules.h"

namespace misfold::sample {

// The real number that a stored element of an operand stands for.
double Dequantized(const Operation& operation, const Side& side, double stored);

// One element of the result, from the operands' values after dequantizing.
// Integers that are not quantized come as bits.
Element ComputeReal(const Operation& operation, double left, double right);
Element ComputeInteger(const Operation& operation, WideInt left, WideInt right);

bool UsesArithmeticUnit(const Graph& graph);

absl::StatusOr<std::vector<Tensors>> ExecuteOnEach(
    const Rules& rules, const Graph& graph, absl::Span<const Tensors> sets);

}  // namespace misfold::sample

#endif  // MISFOLD_TARGETS_SAMPLE_KERNEL_H_
