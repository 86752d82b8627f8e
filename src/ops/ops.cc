#include "ops/ops.h"

#include "ops/families.h"

namespace misfold {

const OpTable& Ops() {
  static const OpTable* const table = [] {
    std::vector<Op> ops;
    for (auto add :
         {AddSourceOps, AddElementwiseOps, AddSelectionOps, AddConversionOps,
          AddLayoutOps, AddSliceOps, AddPadOp, AddDynamicSliceOps, AddReduceOps,
          AddSelectAndScatterOp, AddDotOp, AddConvolutionOp, AddGatherOp,
          AddScatterOp, AddSortOp, AddControlOps, AddQuantizationOps,
          AddFusedOps}) {
      add(ops);
    }
    return new OpTable(std::move(ops));
  }();
  return *table;
}

}  // namespace misfold
