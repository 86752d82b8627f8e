#include "dialects/onnx/frame.h"

#include <set>

#include "dialects/list.h"
#include "dialects/onnx/control.h"
#include "interp/interpreter.h"
#include "ir/edit.h"
#include "ir/verifier.h"
#include "ops/defaults.h"
#include "ops/draws.h"
#include "ops/kit/schema.h"

namespace misfold {
namespace {

// Whether the node needs more of operand `i` than its shape.
bool ReadsElements(const Node& node, int64_t i) {
  if (node.op->name == "Shape" || node.op->name == "Size" || IsDraw(node) ||
      (node.op->name == "CastLike" && i == 1))
    return false;
  const int64_t from_end = std::ssize(node.operands) - i;
  if (from_end > CaptureCount(node)) return true;
  return absl::c_any_of(node.bodies, [&](const Body& body) {
    const NodeId parameter = Parameters(*body).end()[-from_end];
    return body->root == parameter ||
           absl::c_any_of(body->nodes, [&](const Node& user) {
             for (int64_t k = 0; k < std::ssize(user.operands); ++k) {
               if (user.operands[k] == parameter && ReadsElements(user, k))
                 return true;
             }
             return false;
           });
  });
}

// Enclosures cost too much for a model's activations. Arithmetic on a few
// numbers must round as the model does: floor(10 * 0.7f) is 6 in f64.
absl::StatusOr<Tensor> EvaluateCheaply(Node node, const Tensors& operands) {
  constexpr int64_t kFewElements = 64;
  int64_t elements = node.shape.element_count();
  for (const Tensor& operand : operands)
    elements = std::max(elements, operand.shape().element_count());
  if (elements <= kFewElements) {
    std::vector<const Tensor*> pointers;
    for (const Tensor& operand : operands) pointers.push_back(&operand);
    return EvaluateNode(node, pointers);
  }
  Builder builder(Ops());
  Tensors inputs;
  for (size_t i = 0; i < operands.size(); ++i) {
    node.operands[i] = builder.Parameter(operands[i].shape());
    absl::c_copy(operands[i].Leaves(), std::back_inserter(inputs));
  }
  Graph alone = builder.graph();
  alone.root = alone.Append(std::move(node));
  MISFOLD_ASSIGN_OR_RETURN(
      Tensors outputs,
      EvaluateWith(alone, inputs, {.numerics = Numerics::kDoubles}));
  for (Tensor& output : outputs) {
    if (output.is_packed()) output = output.Plain();
  }
  return Tensor::Collate(std::move(outputs));
}

// A rewritten model has few weights of its own, so they must not keep it alive.
Tensor SharedOrCopied(const Tensor& weight,
                      const std::vector<const Graph*>& relatives) {
  const absl::string_view bytes = weight.packed()->bytes();
  for (const Graph* relative : relatives) {
    for (const Node& node : relative->nodes) {
      const Tensor& other = node.literal;
      if (other.is_packed() && other.shape() == weight.shape() &&
          other.packed()->bytes() == bytes)
        return other;
    }
  }
  return Tensor::FromBytes(weight.shape(), bytes).value_or(weight);
}

}  // namespace

std::string Frame::UnusedName(const std::string& stem) {
  std::string name = stem;
  while (!names_.insert(name).second)
    name = absl::StrCat(stem, "_", ++last_suffix_[stem] + 1);
  return name;
}

absl::StatusOr<NodeId> Frame::Add(Node node) {
  MISFOLD_LIMIT(--reading_.nodes_left >= 0,
                "with its functions inlined and its loops unrolled, the model "
                "has too many nodes");
  MISFOLD_ASSIGN_OR_RETURN(node.shape, InferShape(graph_, node));
  return graph_.Append(std::move(node));
}

absl::StatusOr<NodeId> Frame::Add(absl::string_view op, NodeIds operands,
                                  absl::string_view field, Ints values) {
  Node node = {.op = Ops().Find(op), .operands = std::move(operands)};
  node.attributes = DefaultAttributes(*node.op);
  TrySetField(field, std::move(values), node);
  return Add(std::move(node));
}

absl::StatusOr<NodeId> Frame::AddConstant(absl::string_view op, Tensor value) {
  if (value.is_packed() && !reading_.relatives.empty())
    value = SharedOrCopied(value, reading_.relatives);
  reading_.held_elements += value.size();
  MISFOLD_LIMIT(reading_.held_elements <= Budget().live_elements,
                "its weights are beyond the limit of ", Budget().live_elements,
                " elements");
  return Add(ConstantNode(Ops(), std::move(value), op));
}

NodeId Frame::AddParameter(Shape shape) {
  return graph_.Append({.op = Ops().Find("parameter"),
                        .shape = std::move(shape),
                        .attributes = {{parameters_++}}});
}

NodeId Frame::Capture(NodeId outer_id) {
  const auto [entry, is_new] = captures_.emplace(outer_id, graph_.size());
  if (is_new) {
    sources_[AddParameter(outer_->shape(outer_id))] = outer_id;
    const std::string& name = outer_->graph_[outer_id].name;
    if (!name.empty()) graph_.nodes.back().name = UnusedName(name);
  }
  return entry->second;
}

absl::StatusOr<Tensor> Frame::ValueOfParameter(NodeId id) {
  if (!is_body()) return reading_.value_of_input(id);
  const auto source = sources_.find(id);
  if (source != sources_.end()) return outer_->Fold(source->second);
  return absl::FailedPreconditionError("a size changes from trip to trip");
}

absl::StatusOr<Tensor> Frame::Compute(NodeId id) {
  const Node& node = graph_[id];
  if (node.op->role == Role::kParameter) return ValueOfParameter(id);
  if (node.op->role == Role::kConstant) return node.literal;
  Tensors operands;
  for (int64_t i = 0; i < std::ssize(node.operands); ++i) {
    const Shape& shape = graph_[node.operands[i]].shape;
    operands.push_back(ReadsElements(node, i)
                           ? folded_.at(node.operands[i])
                           : Tensor::Packed(shape, shape.type));
  }
  if (DependsOnDraws(
          graph_, id, [&](NodeId x) { return random_values_.contains(x); },
          [&](NodeId x) { return IsAllZeros(folded_.at(x)); }))
    random_values_.insert(id);
  if (node.op->role == Role::kTupleElement)
    return operands[0].parts()[node.attribute(0)];
  reading_.held_elements += node.shape.element_count();
  MISFOLD_LIMIT(reading_.held_elements <= Budget().live_elements,
                "the values that decide its sizes are beyond the limit of ",
                Budget().live_elements, " elements");
  return EvaluateCheaply(node, operands);
}

absl::StatusOr<Tensor> Frame::Fold(NodeId id) {
  // No recursion: the way to a size may lead through a whole model.
  std::vector<NodeId> wanted = {id};
  while (!wanted.empty()) {
    const NodeId next = wanted.back();
    const size_t before = wanted.size();
    if (!folded_.contains(next)) {
      const Node& node = graph_[next];
      for (int64_t i = 0; i < std::ssize(node.operands); ++i) {
        if (!folded_.contains(node.operands[i]) && ReadsElements(node, i))
          wanted.push_back(node.operands[i]);
      }
      if (wanted.size() > before) continue;
      MISFOLD_ASSIGN_OR_RETURN(Tensor value, Compute(next));
      folded_[next] = std::move(value);
    }
    wanted.pop_back();
  }
  if (random_values_.contains(id)) reading_.draws_decide_sizes = true;
  return folded_.at(id);
}

std::vector<std::string> Frame::InputsBehind(NodeId id) const {
  std::set<std::string> names;
  absl::flat_hash_set<NodeId> seen = {id};
  for (std::vector<NodeId> waiting = {id}; !waiting.empty();) {
    const NodeId next = waiting.back();
    waiting.pop_back();
    const Node& node = graph_[next];
    if (const auto source = sources_.find(next); source != sources_.end()) {
      for (std::string& name : outer_->InputsBehind(source->second))
        names.insert(std::move(name));
    } else if (!is_body() && (node.op->role == Role::kParameter ||
                              node.op->name == kUnfedDefault)) {
      names.insert(node.name);
    }
    for (int64_t i = 0; i < std::ssize(node.operands); ++i) {
      if (ReadsElements(node, i) && seen.insert(node.operands[i]).second)
        waiting.push_back(node.operands[i]);
    }
  }
  return {names.begin(), names.end()};
}

void Frame::SetResults(const NodeIds& results, NodeIds& captures) {
  SetOutputs(Ops(), graph_, results);
  const std::vector<bool> live = LiveNodes(graph_);
  for (const auto& [parameter, source] : sources_) {
    if (live[parameter] && !absl::c_linear_search(captures, source))
      captures.push_back(source);
  }
}

Body Frame::Finish(const NodeIds& captures) && {
  int64_t number = parameters_ - std::ssize(sources_);
  for (NodeId source : captures)
    graph_[Capture(source)].attributes[0] = {number++};
  // The others were needed only for shapes, and are removed as dead nodes.
  for (const auto& [parameter, source] : sources_) {
    if (!absl::c_linear_search(captures, source))
      graph_[parameter].op = Ops().Find("constant");
  }
  RemoveDeadNodes(graph_);
  for (Node& node : graph_.nodes) {
    if (node.name.empty()) node.name = UnusedName("value");
  }
  return std::make_shared<const Graph>(std::move(graph_));
}

}  // namespace misfold
