#include "ops/defaults.h"
#include "ops/families.h"
#include "ops/open_sizes.h"

namespace misfold {

std::vector<Op> CoreOps() {
  std::vector<Op> ops;
  for (auto add : {AddSourceOps,       AddElementwiseOps,
                   AddSelectionOps,    AddConversionOps,
                   AddLayoutOps,       AddSliceOps,
                   AddPadOp,           AddDynamicSliceOps,
                   AddReduceOps,       AddSelectAndScatterOp,
                   AddDotOp,           AddConvolutionOp,
                   AddGatherOp,        AddScatterOp,
                   AddSortOp,          AddControlOps,
                   AddQuantizationOps, AddFusedOps,
                   AddDefaultOps,      AddOpenInputOp,
                   AddTopKOp,          AddRandomOps,
                   AddCollectiveOps,   AddShardMapOp})
    add(ops);
  return ops;
}

}  // namespace misfold
