// Convolutions and pools of arrays [batch, channel, spatial...].

#ifndef MISFOLD_OPS_KIT_WINDOWS_H_
#define MISFOLD_OPS_KIT_WINDOWS_H_

#include "ops/kit/geometry.h"

namespace misfold::kit {

// `weights` is [outputs, inputs / groups, kernel...]. `bias` may be absent.
Lowered Convolution(Value x, Value weights, Value bias,
                    const WindowOptions& options, int64_t groups);

// Either list may be empty.
struct TransposedSizes {
  // Elements added at the end of each spatial axis.
  Ints extra;
  // The result's spatial sizes, which then decide the padding.
  Ints wanted;
};
// `weights` is [inputs, outputs / groups, kernel...].
Lowered TransposedConvolution(Value x, Value weights, Value bias,
                              const WindowOptions& options, int64_t groups,
                              const TransposedSizes& sizes);

// The maximum and the average are unspecified for a window with no cell that
// counts.
Lowered MaxPool(Value x, const WindowOptions& options);
Lowered AveragePool(Value x, const WindowOptions& options, bool counts_padding);
Lowered SumPool(Value x, const WindowOptions& options);
// For each window, the entry of `labels` at its first largest element. `labels`
// has the sizes of `x`, and none is negative.
Lowered LabelsOfMaxima(Value x, Value labels, const WindowOptions& options);
// The average or the maximum over all spatial axes, which stay.
Lowered GlobalPool(Value x, bool averages);

}  // namespace misfold::kit

#endif  // MISFOLD_OPS_KIT_WINDOWS_H_
