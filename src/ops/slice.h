// The fields of slice.

#ifndef MISFOLD_OPS_SLICE_H_
#define MISFOLD_OPS_SLICE_H_

namespace misfold {

enum SliceField { kSliceStart, kSliceLimit, kSliceStride };

}  // namespace misfold

#endif  // MISFOLD_OPS_SLICE_H_
