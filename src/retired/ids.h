// The reducer now takes some defects to a plainer graph than release 0.1 did.
// Those in that release's reproducers/ keep the id that they had there.

#ifndef MISFOLD_RETIRED_IDS_H_
#define MISFOLD_RETIRED_IDS_H_

#include <string>

namespace misfold {

inline std::string ReleasedId(std::string id) {
  if (id == "DequantizeLinear_Reshape_b83ca0d9")
    return "DequantizeLinear_Transpose_4b4a076f";
  if (id == "DequantizeLinear_Transpose_ca8334e0")
    return "DequantizeLinear_Transpose_b4ac7040";
  return id;
}

}  // namespace misfold

#endif  // MISFOLD_RETIRED_IDS_H_
