// XLA's own evaluator, as a stage: a second opinion on misfold's interpreter.

#ifndef MISFOLD_TARGETS_XLA_WORKER_EVALUATION_H_
#define MISFOLD_TARGETS_XLA_WORKER_EVALUATION_H_

#include <cstring>
#include <string>
#include <vector>

#include "server.h"
#include "xla/hlo/evaluator/hlo_evaluator.h"
#include "xla/hlo/ir/hlo_module.h"
#include "xla/layout_util.h"
#include "xla/literal.h"
#include "xla/shape_util.h"

namespace misfold::worker {

inline std::vector<xla::Literal> ReadArguments(
    const xla::HloModule& module, const std::vector<std::string>& tensors) {
  std::vector<xla::Literal> arguments;
  size_t next = 0;
  for (const xla::HloInstruction* parameter :
       module.entry_computation()->parameter_instructions()) {
    xla::Literal& argument = arguments.emplace_back(parameter->shape());
    for (const auto& leaf : xla::ShapeUtil::GetLeafShapes(parameter->shape())) {
      const std::string& bytes = tensors.at(next++);
      if (!bytes.empty())
        std::memcpy(argument.untyped_data(leaf.index), bytes.data(),
                    bytes.size());
    }
  }
  return arguments;
}

inline void AddOutputs(const xla::HloModule& module, const Request& request,
                       Reply& reply) {
  for (const std::vector<std::string>& tensors : request.inputs) {
    const std::vector<xla::Literal> arguments = ReadArguments(module, tensors);
    std::vector<const xla::Literal*> pointers;
    pointers.reserve(arguments.size());
    for (const xla::Literal& argument : arguments)
      pointers.push_back(&argument);
    const absl::StatusOr<xla::Literal> result =
        xla::HloEvaluator().Evaluate(*module.entry_computation(), pointers);
    if (!result.ok())
      return reply.Add("skip", "XLA's evaluator declines: " +
                                   std::string(result.status().message()));
    reply.Add("outputs");
    for (const auto& leaf : xla::ShapeUtil::GetLeafShapes(result->shape())) {
      const xla::Literal output =
          xla::LiteralSlice(*result, leaf.index)
              .Relayout(xla::LayoutUtil::GetDefaultLayoutForShape(leaf.shape));
      std::string encoded = xla::ShapeUtil::HumanString(leaf.shape) + "\n";
      if (output.size_bytes() > 0)
        encoded.append(static_cast<const char*>(output.untyped_data()),
                       output.size_bytes());
      reply.Add("tensor", encoded);
    }
  }
}

}  // namespace misfold::worker

#endif  // MISFOLD_TARGETS_XLA_WORKER_EVALUATION_H_
