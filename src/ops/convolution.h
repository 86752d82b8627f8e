// The fields of convolution, which follow those of its window.

#ifndef MISFOLD_OPS_CONVOLUTION_H_
#define MISFOLD_OPS_CONVOLUTION_H_

#include "ir/op.h"

namespace misfold {

// Each list of axes starts with two named ones, and goes on with the spatial
// ones: batch and feature, or for the kernel output and input feature.
enum ConvolutionField {
  kInputAxes = kWindowFieldCount,
  kKernelAxes,
  kOutputAxes,
  kFeatureGroups,
  kBatchGroups
};
inline constexpr int kFirstSpatialAxis = 2;

}  // namespace misfold

#endif  // MISFOLD_OPS_CONVOLUTION_H_
