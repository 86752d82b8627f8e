#include "dialects/onnx/ops/families.h"

#include "dialects/onnx/ops/habits.h"

namespace misfold::onnx_ops {

std::vector<Schema> AllSchemas() {
  std::vector<Schema> all;
  for (auto family :
       {ArithmeticOps, ActivationOps, ShapeOps, PartOps, ResizeOps, WindowOps,
        MatrixOps, ReductionOps, NormalizationOps, QuantizedOps, IndexedOps,
        RearrangingOps, LossOps, AttentionOps, RecurrentOps, RuntimeFusions,
        RuntimeQuantizedOps, RuntimeNormalizations, RuntimeAttention}) {
    for (Schema& schema : family()) all.push_back(std::move(schema));
  }
  for (Schema& schema : all) schema.habits = &kHabits;
  return all;
}

}  // namespace misfold::onnx_ops
