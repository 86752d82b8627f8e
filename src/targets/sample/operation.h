// One view of the three spellings of arithmetic: a core op, binary-op and
// scalar-op.

#ifndef MISFOLD_TARGETS_SAMPLE_OPERATION_H_
#define MISFOLD_TARGETS_SAMPLE_OPERATION_H_

#include "ops/fused.h"

namespace misfold::sample {

// One side of an operation: a node, or a scalar that is part of the op.
struct Side {
  NodeId node = kNoNode;
  double scalar = 0;
  Quantization quantization = {{EncodeReal(1)}, {0}};
};

struct Operation {
  Arithmetic arithmetic = Arithmetic::kAdd;
  Activation activation = Activation::kNone;
  bool quantized = false;
  // A scalar-op's tensor is first and its scalar second, whatever `reverse`
  // says.
  Side first;
  Side second;
  bool reverse = false;
  Quantization output = {{EncodeReal(1)}, {0}};
  DType type = DType::kF32;
};

// Nothing if the node is no add, subtract, multiply or divide of numbers.
std::optional<Operation> ReadOperation(const Node& node);

// `operation.second` must be a scalar.
Node MakeScalarOp(const Operation& operation, Ints dims);

}  // namespace misfold::sample

#endif  // MISFOLD_TARGETS_SAMPLE_OPERATION_H_
