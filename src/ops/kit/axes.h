// Adding, removing, cutting and padding axes. Axes count from the start.

#ifndef MISFOLD_OPS_KIT_AXES_H_
#define MISFOLD_OPS_KIT_AXES_H_

#include "ops/kit/schema.h"

namespace misfold::kit {

// The axes of `x` from `first` on.
Ints AxesFrom(Value x, int64_t first);
// One size may be -1, and then takes what is left.
Lowered ReshapedWithOpenSize(Value x, Ints dims);
// `axes` are positions in the result, and get size 1.
Value WithNewAxes(Value x, const Ints& axes);
// `axes` must have size 1.
Value WithoutAxes(Value x, const Ints& axes);
Value WithAxisMoved(Value x, int64_t from, int64_t to);
Lowered Tiled(Value x, const Ints& repeats);

// Schema::lower for an op that joins its operands along the field `axis`.
inline Lowered LowerConcatenation(const Site& site) {
  return Joined(site.operands(), site.Int("axis"));
}

// x[start:end:step] along `axis`. `step` must not be zero.
Value SlicedAsInPython(Value x, int64_t axis, int64_t start, int64_t end,
                       int64_t step);
// Moves and shrinks a slice until it lies within an array of `dims`.
void FitBox(const Ints& dims, Ints& start, Ints& size);
// In both, a negative amount crops.
Value PaddedWith(Value filler, Value x, int64_t axis, int64_t low,
                 int64_t high);
// Cropping comes first, and the rest is as in numpy.pad.
enum class Border { kEdge, kReflect, kWrap };
Lowered PaddedByCopying(Value x, Border border, int64_t axis, int64_t low,
                        int64_t high);

}  // namespace misfold::kit

#endif  // MISFOLD_OPS_KIT_AXES_H_
