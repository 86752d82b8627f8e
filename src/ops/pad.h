// The fields of pad.

#ifndef MISFOLD_OPS_PAD_H_
#define MISFOLD_OPS_PAD_H_

namespace misfold {

enum PadField { kPadLow, kPadHigh, kPadInterior };

}  // namespace misfold

#endif  // MISFOLD_OPS_PAD_H_
