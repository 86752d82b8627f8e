#include "targets/sample/operation.h"

#include "dialects/list.h"
#include "targets/sample/passes.h"

namespace misfold::sample {

std::optional<Operation> ReadOperation(const Node& node) {
  if (node.op->binary != nullptr) {
    const auto* name = absl::c_find(kArithmeticNames, node.op->name);
    if (name == kArithmeticNames.end() || node.shape.type == DType::kPred)
      return std::nullopt;
    return Operation{
        .arithmetic = static_cast<Arithmetic>(name - kArithmeticNames.begin()),
        .first = {.node = node.operands[0]},
        .second = {.node = node.operands[1]},
        .type = node.shape.type};
  }
  const bool has_scalar = IsScalarOp(node);
  if (!has_scalar && node.op->name != "binary-op") return std::nullopt;
  const DType scalar_type = IsQuantized(node) ? DType::kF32 : node.shape.type;
  const double scalar =
      has_scalar ? Element::Of(scalar_type, ScalarOf(node)).number(scalar_type)
                 : 0;
  return Operation{
      .arithmetic = ArithmeticOf(node),
      .activation = ActivationOf(node),
      .quantized = IsQuantized(node),
      .first = {.node = node.operands[0],
                .quantization = FusedQuantization(node, kFirstScale)},
      .second = {.node = has_scalar ? kNoNode : node.operands[1],
                 .scalar = scalar,
                 .quantization = FusedQuantization(node, kSecondScale)},
      .reverse = has_scalar && node.attribute(kReverse) != 0,
      .output = FusedQuantization(node, kOutputScale),
      .type = node.shape.type};
}

Node MakeScalarOp(const Operation& operation, Ints dims) {
  const Quantization& tensor = operation.first.quantization;
  const Quantization& scalar = operation.second.quantization;
  return {.op = Ops().Find("scalar-op"),
          .shape = Shape(operation.type, std::move(dims)),
          .operands = {operation.first.node},
          .attributes = {{static_cast<int64_t>(operation.arithmetic)},
                         {static_cast<int64_t>(operation.activation)},
                         {operation.quantized ? 1 : 0},
                         tensor.scales,
                         tensor.zero_points,
                         scalar.scales,
                         scalar.zero_points,
                         operation.output.scales,
                         operation.output.zero_points,
                         {EncodeReal(operation.second.scalar)},
                         {operation.reverse ? 1 : 0},
                         {0}}};
}

}  // namespace misfold::sample
