#include "interp/interpreter.h"

#include <map>
#include <new>

#include "absl/algorithm/container.h"
#include "interp/approximations.h"
#include "interp/bare_numbers.h"
#include "interp/evaluator.h"
#include "interp/loops.h"
#include "ir/builder.h"

namespace misfold {
namespace {

// What a node costs in steps, however small it is.
constexpr int64_t kStepsPerNode = 256;

using UserList = absl::InlinedVector<NodeId, 32>;

// The last node to read each node; kNoNode for those the root does not need.
UserList LastUsers(const Graph& graph) {
  UserList last_user(graph.size(), kNoNode);
  last_user[graph.root] = graph.size();
  for (NodeId id = graph.root; id >= 0; --id) {
    if (last_user[id] == kNoNode) continue;
    for (NodeId operand : graph[id].operands)
      last_user[operand] = std::max(last_user[operand], id);
  }
  return last_user;
}

// Tuples only share the elements of their parts.
int64_t OwnElements(const Node& node) {
  return node.op->role == Role::kTuple || node.op->role == Role::kTupleElement
             ? 0
             : node.shape.element_count();
}

int64_t PeakElements(const Graph& graph) {
  UserList last_user = LastUsers(graph);
  int64_t live = 0;
  int64_t peak = 0;
  for (NodeId id = 0; id < graph.size(); ++id) {
    const Node& node = graph[id];
    const bool is_parameter = node.op->role == Role::kParameter;
    if (last_user[id] == kNoNode && !is_parameter) continue;
    live += OwnElements(node);
    peak = std::max(peak, live);
    for (const Body& body : node.bodies)
      peak = std::max(peak, live + PeakElements(*body));
    for (NodeId operand : node.operands) {
      const bool stays = node.op->role == Role::kTuple ||
                         graph[operand].op->role == Role::kParameter;
      if (last_user[operand] != id || stays) continue;
      live -= OwnElements(graph[operand]);
      last_user[operand] = kNoNode;
    }
  }
  return peak;
}

DType LeadingType(const Shape& shape) {
  return shape.parts.empty() ? shape.type : LeadingType(shape.parts[0]);
}

absl::Status OutOfMemory(const Node& node) {
  const int64_t bytes = node.shape.element_count() * int64_t{sizeof(Element)};
  return absl::ResourceExhaustedError(
      absl::StrCat("out of memory: ", node.name, node.name.empty() ? "" : " = ",
                   node.shape.ToString(), " ", node.op->name, " needs ",
                   (bytes >> 20) + 1, " MB"));
}

class Interpreter final : public Evaluator {
 public:
  explicit Interpreter(const EvaluationOptions& options)
      : options_(options),
        rounds_again_(options.rounds_again || RoundsAgain(options.allowances)),
        uses_tf32_(UsesTf32(options.allowances)),
        budget_(options.budget),
        bare_numbers_(options.numerics, options.run) {}

  // With `keep_all`, no value is dropped after its last use.
  absl::StatusOr<std::vector<Tensor>> Run(const Graph& graph,
                                          absl::Span<const Tensor> arguments,
                                          bool keep_all, bool watched = false) {
    const UserList last_user = LastUsers(graph);
    std::vector<Tensor> values(graph.root + 1);
    absl::InlinedVector<const Tensor*, 8> operands;
    for (NodeId id = 0; id <= graph.root; ++id) {
      const Node& node = graph[id];
      if (last_user[id] == kNoNode) continue;
      if (node.op->role == Role::kParameter) {
        const Tensor& argument = arguments[node.attribute(0)];
        values[id] = has_enclosures()
                         ? argument
                         : bare_numbers_.Settle(argument, Rounding::kNone);
        continue;
      }
      operands.clear();
      for (NodeId operand : node.operands) operands.push_back(&values[operand]);
      // Fresh memory for a large result costs more than the arithmetic.
      const auto spare = absl::c_find_if(node.operands, [&](NodeId operand) {
        return !has_enclosures() && !keep_all && last_user[operand] == id &&
               values[operand].can_be_overwritten();
      });
      if (spare != node.operands.end() &&
          MapPlanes(node.op->on_planes, node.shape, *operands[0],
                    *operands.back(), &values[*spare])) {
        MISFOLD_RETURN_IF_ERROR(Spend(kStepsPerNode + OwnElements(node)));
        values[id] =
            bare_numbers_.Settle(std::move(values[*spare]), node.op->rounding);
      } else {
        MISFOLD_ASSIGN_OR_RETURN(values[id], Apply(node, operands));
      }
      if (watched) MISFOLD_RETURN_IF_ERROR(options_.watch(id, values[id]));
      for (NodeId operand : node.operands) {
        if (!keep_all && last_user[operand] == id) values[operand] = Tensor();
      }
    }
    return values;
  }

  absl::StatusOr<Tensor> Apply(const Node& node, Operands operands) {
    if (node.op->evaluate != nullptr) {
      absl::StatusOr<Tensor> value = rounds_again_ || uses_tf32_
                                         ? ApplyToMovedOperands(node, operands)
                                         : ApplyCoreOp(node, operands, *this);
      if (value.ok() && !has_enclosures())
        *value = bare_numbers_.Settle(std::move(*value), node.op->rounding);
      if (value.ok() && has_enclosures())
        AllowForApproximation(*node.op, options_.allowances, *value);
      return value;
    }
    std::vector<Tensor> arguments;
    arguments.reserve(operands.size());
    for (const Tensor* operand : operands) arguments.push_back(*operand);
    Graph& lowered = lowered_[&node];
    if (lowered.root == kNoNode) {
      MISFOLD_ASSIGN_OR_RETURN(lowered,
                               LowerNode(node, operands, options_.allowances));
    }
    const DType outer = std::exchange(stored_type_, LeadingType(node.shape));
    absl::StatusOr<Tensor> value =
        RootOf(lowered, arguments, /*watched=*/false);
    stored_type_ = outer;
    return value;
  }

  // Each set of inputs has the whole budget.
  absl::StatusOr<Tensors> Outputs(const Graph& graph, const Tensors& inputs) {
    steps_ = loop_trips_ = 0;
    const NodeIds parameters = Parameters(graph);
    const bool is_flat =
        absl::c_equal(parameters, inputs, [&](NodeId id, const Tensor& input) {
          return graph[id].shape == input.shape();
        });
    MISFOLD_ASSIGN_OR_RETURN(
        const std::vector<Tensor> grouped,
        is_flat ? Tensors() : BindArguments(graph, inputs));
    MISFOLD_ASSIGN_OR_RETURN(
        const std::vector<Tensor> values,
        Run(graph, is_flat ? inputs : grouped, /*keep_all=*/false,
            options_.watch != nullptr));
    return values[graph.root].Leaves();
  }

  absl::StatusOr<Tensor> Call(const Graph& body,
                              absl::Span<const Tensor> arguments) override {
    return RootOf(body, arguments, options_.watches_bodies);
  }

  absl::Status Spend(int64_t steps) override {
    MISFOLD_LIMIT(steps <= budget_.steps - steps_,
                  "evaluation is beyond the limit of ", budget_.steps,
                  " steps");
    steps_ += steps;
    return absl::OkStatus();
  }

  absl::Status CountLoopTrip() override {
    if (++loop_trips_ <= budget_.loop_trips) return absl::OkStatus();
    absl::Status error = absl::ResourceExhaustedError(
        absl::StrCat("evaluation is beyond the limit of ", budget_.loop_trips,
                     " loop trips"));
    error.SetPayload(kTooManyTrips, {});
    return error;
  }

  Numerics numerics() const override { return options_.numerics; }
  uint8_t padding_marks() const override { return options_.padding_marks; }

 private:
  bool has_enclosures() const { return numerics() == Numerics::kEnclosures; }

  absl::StatusOr<Tensor> RootOf(const Graph& body,
                                absl::Span<const Tensor> arguments,
                                bool watched) {
    MISFOLD_RETURN_IF_ERROR(Spend(kStepsPerNode));
    MISFOLD_ASSIGN_OR_RETURN(std::vector<Tensor> values,
                             Run(body, arguments, /*keep_all=*/false, watched));
    return std::move(values[body.root]);
  }

  absl::StatusOr<Tensor> ApplyToMovedOperands(const Node& node,
                                              Operands operands) {
    const bool is_in_tf32 = TakesTf32(*node.op, options_.allowances);
    if (!is_in_tf32 && !rounds_again_)
      return ApplyCoreOp(node, operands, *this);
    const Tensors moved =
        is_in_tf32 ? OperandsInTf32(operands, numerics())
                   : OperandsRoundedAgain(*node.op, operands, stored_type_);
    absl::InlinedVector<const Tensor*, 8> pointers;
    for (const Tensor& operand : moved) pointers.push_back(&operand);
    return ApplyCoreOp(node, pointers, *this);
  }

  const EvaluationOptions& options_;
  const bool rounds_again_;
  const bool uses_tf32_;
  const Budget& budget_;
  BareNumbers bare_numbers_;
  // The result type of the op whose lowering is being evaluated.
  DType stored_type_ = DType::kF64;
  int64_t steps_ = 0;
  int64_t loop_trips_ = 0;
  std::map<const Node*, Graph> lowered_;
};

absl::StatusOr<Tensor> TakeArgument(const Shape& shape, const Tensors& inputs,
                                    size_t& next) {
  if (shape.is_tuple()) {
    std::vector<Tensor> parts(shape.parts.size());
    for (size_t i = 0; i < parts.size(); ++i) {
      MISFOLD_ASSIGN_OR_RETURN(parts[i],
                               TakeArgument(shape.parts[i], inputs, next));
    }
    return Tensor::Tuple(std::move(parts));
  }
  MISFOLD_REQUIRE(next < inputs.size(), "the graph takes more than ",
                  inputs.size(), " input(s)");
  MISFOLD_REQUIRE(inputs[next].shape() == shape, "input ", next, " must be ",
                  shape.ToString(), ", not ", inputs[next].shape().ToString());
  return inputs[next++];
}

}  // namespace

std::unique_ptr<Evaluator> MakeEvaluator(const EvaluationOptions& options) {
  return std::make_unique<Interpreter>(options);
}

absl::StatusOr<Tensor> ApplyCoreOp(const Node& node, Operands operands,
                                   Evaluator& evaluator) {
  MISFOLD_RETURN_IF_ERROR(evaluator.Spend(
      kStepsPerNode + (node.shape.is_tuple() ? 0 : OwnElements(node))));
  try {
    return node.op->evaluate(node, operands, evaluator);
  } catch (const std::bad_alloc&) {
    return OutOfMemory(node);
  }
}

absl::StatusOr<Graph> LowerNode(const Node& node, Operands operands,
                                const Allowances& allowances) {
  Builder builder(*node.op->table);
  builder.Allow(allowances);
  NodeIds parameters;
  for (const Tensor* operand : operands)
    parameters.push_back(builder.Parameter(operand->shape()));
  const NodeId root = node.op->lower(node, parameters, builder);
  return std::move(builder).Finish(root);
}

absl::Status CheckMemory(const Graph& graph, const Budget& budget) {
  const int64_t peak = PeakElements(graph);
  MISFOLD_LIMIT(peak <= budget.live_elements, "the graph holds ", peak,
                " elements at once, beyond the limit of ",
                budget.live_elements);
  return absl::OkStatus();
}

absl::StatusOr<std::vector<Tensor>> BindArguments(const Graph& graph,
                                                  const Tensors& inputs) {
  std::vector<Tensor> arguments;
  arguments.reserve(inputs.size());
  size_t next = 0;
  for (NodeId id : Parameters(graph)) {
    MISFOLD_ASSIGN_OR_RETURN(arguments.emplace_back(),
                             TakeArgument(graph[id].shape, inputs, next));
  }
  MISFOLD_REQUIRE(next == inputs.size(), "the graph takes ", next,
                  " input(s), not ", inputs.size());
  return arguments;
}

absl::StatusOr<Tensors> Evaluate(const Graph& graph, const Tensors& inputs,
                                 Budget budget) {
  return EvaluateWith(graph, inputs, {.budget = budget});
}

absl::StatusOr<Tensors> EvaluateWith(const Graph& graph, const Tensors& inputs,
                                     const EvaluationOptions& options) {
  MISFOLD_RETURN_IF_ERROR(CheckMemory(graph, options.budget));
  return Interpreter(options).Outputs(graph, inputs);
}

absl::StatusOr<std::vector<Tensors>> EvaluateOnEach(
    const Graph& graph, absl::Span<const Tensors> sets, Budget budget,
    const Allowances& allowances) {
  MISFOLD_RETURN_IF_ERROR(CheckMemory(graph, budget));
  const EvaluationOptions options = {.budget = budget,
                                     .allowances = allowances};
  Interpreter interpreter(options);
  std::vector<Tensors> results(sets.size());
  for (size_t i = 0; i < sets.size(); ++i) {
    MISFOLD_ASSIGN_OR_RETURN(results[i], interpreter.Outputs(graph, sets[i]));
  }
  return results;
}

absl::StatusOr<std::vector<Tensor>> EvaluateEveryNode(const Graph& graph,
                                                      const Tensors& inputs,
                                                      Budget budget) {
  int64_t elements = 0;
  for (const Node& node : graph.nodes) elements += OwnElements(node);
  MISFOLD_LIMIT(elements <= budget.live_elements,
                "the graph's values are beyond the limit of ",
                budget.live_elements, " elements");
  MISFOLD_ASSIGN_OR_RETURN(const std::vector<Tensor> arguments,
                           BindArguments(graph, inputs));
  MISFOLD_ASSIGN_OR_RETURN(
      std::vector<Tensor> values,
      Interpreter({.budget = budget}).Run(graph, arguments, /*keep_all=*/true));
  values.resize(graph.size());
  return values;
}

absl::StatusOr<Tensor> EvaluateNode(const Node& node, Operands operands) {
  return Interpreter(EvaluationOptions()).Apply(node, operands);
}

}  // namespace misfold
