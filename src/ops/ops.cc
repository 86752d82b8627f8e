#include "ops/ops.h"

#include "ops/defaults.h"
#include "ops/families.h"
#include "ops/onnx/families.h"

namespace misfold {

const OpTable& Ops() {
  static const OpTable* const table = [] {
    std::vector<Op> ops;
    for (auto add :
         {AddSourceOps, AddElementwiseOps, AddSelectionOps, AddConversionOps,
          AddLayoutOps, AddSliceOps, AddPadOp, AddDynamicSliceOps, AddReduceOps,
          AddSelectAndScatterOp, AddDotOp, AddConvolutionOp, AddGatherOp,
          AddScatterOp, AddSortOp, AddControlOps, AddQuantizationOps,
          AddFusedOps, AddDefaultOps}) {
      add(ops);
    }
    for (auto family :
         {onnx_ops::ArithmeticOps, onnx_ops::ActivationOps, onnx_ops::ShapeOps,
          onnx_ops::PartOps, onnx_ops::ResizeOps, onnx_ops::WindowOps,
          onnx_ops::MatrixOps, onnx_ops::ReductionOps, onnx_ops::QuantizedOps,
          onnx_ops::RuntimeFusions}) {
      for (OnnxSchema& schema : family())
        ops.push_back(onnx_ops::MakeOp(std::move(schema)));
    }
    return new OpTable(std::move(ops));
  }();
  return *table;
}

}  // namespace misfold
