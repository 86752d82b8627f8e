// The op families, one for each source file of this folder.

#ifndef MISFOLD_OPS_FAMILIES_H_
#define MISFOLD_OPS_FAMILIES_H_

#include <vector>

#include "ir/op.h"

namespace misfold {

// All of them. Every table of ops starts with these.
std::vector<Op> CoreOps();

void AddSourceOps(std::vector<Op>& ops);
void AddElementwiseOps(std::vector<Op>& ops);
void AddSelectionOps(std::vector<Op>& ops);
void AddConversionOps(std::vector<Op>& ops);
void AddLayoutOps(std::vector<Op>& ops);
void AddSliceOps(std::vector<Op>& ops);
void AddPadOp(std::vector<Op>& ops);
void AddDynamicSliceOps(std::vector<Op>& ops);
void AddReduceOps(std::vector<Op>& ops);
void AddSelectAndScatterOp(std::vector<Op>& ops);
void AddDotOp(std::vector<Op>& ops);
void AddConvolutionOp(std::vector<Op>& ops);
void AddGatherOp(std::vector<Op>& ops);
void AddScatterOp(std::vector<Op>& ops);
void AddSortOp(std::vector<Op>& ops);
void AddTopKOp(std::vector<Op>& ops);
void AddRandomOps(std::vector<Op>& ops);
void AddControlOps(std::vector<Op>& ops);
void AddQuantizationOps(std::vector<Op>& ops);
void AddCollectiveOps(std::vector<Op>& ops);
void AddShardMapOp(std::vector<Op>& ops);
void AddFusedOps(std::vector<Op>& ops);

}  // namespace misfold

#endif  // MISFOLD_OPS_FAMILIES_H_
