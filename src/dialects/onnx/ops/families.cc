#include "dialects/onnx/ops/families.h"

#include "dialects/onnx/ops/habits.h"

namespace misfold::onnx_ops {

namespace {

// Ops that share a schema with others, but came later than opset 7.
constexpr std::pair<absl::string_view, int> kLaterOps[] = {
    {"Expand", 8},         {"Erf", 9},
    {"Sign", 9},           {"Where", 9},
    {"Mod", 10},           {"ThresholdedRelu", 10},
    {"ConvInteger", 10},   {"MatMulInteger", 10},
    {"QLinearConv", 10},   {"QLinearMatMul", 10},
    {"Round", 11},         {"LessOrEqual", 12},
    {"GreaterOrEqual", 12}};

}  // namespace

std::vector<Schema> AllSchemas() {
  std::vector<Schema> all;
  for (auto family :
       {ArithmeticOps, ActivationOps, ShapeOps, PartOps, ResizeOps, WindowOps,
        MatrixOps, ReductionOps, NormalizationOps, QuantizedOps, IndexedOps,
        RearrangingOps, LossOps, AttentionOps, RecurrentOps, RuntimeFusions,
        RuntimeQuantizedOps, RuntimeNormalizations, RuntimeAttention}) {
    for (Schema& schema : family()) all.push_back(std::move(schema));
  }
  for (Schema& schema : all) {
    schema.habits = &kHabits;
    for (const auto& [name, since] : kLaterOps)
      schema.since = schema.name == name ? since : schema.since;
  }
  return all;
}

}  // namespace misfold::onnx_ops
