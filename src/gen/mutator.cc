#include "gen/mutator.h"

#include "dialects/list.h"
#include "gen/control_flow.h"
#include "gen/idle_attributes.h"
#include "ir/boundaries.h"
#include "ir/edit.h"
#include "ir/resize.h"
#include "ops/bodies.h"

namespace misfold {
namespace {

// Each method makes one kind of change, and returns whether the graph is valid.
class Mutation {
 public:
  Mutation(Generator& generator, Graph& graph, Random& random)
      : generator_(generator), graph_(graph), random_(random) {}

  bool ChangeAttribute() {
    const NodeId id = SomeOperationWith(&Node::attributes);
    if (id == kNoNode) return false;
    const int64_t f = random_.Below(std::ssize(graph_[id].attributes));
    const Field& field = graph_[id].op->fields[f];
    Ints& values = graph_[id].attributes[f];
    if (values.empty() || field.kind == FieldKind::kLabel) return false;
    int64_t& entry = values[random_.Below(std::ssize(values))];
    if (field.kind == FieldKind::kChoice) {
      entry = random_.Below(std::ssize(field.choices));
    } else if (field.kind == FieldKind::kReal) {
      entry = EncodeReal(ConstantValue(DType::kF16, random_).real());
      if (std::isnan(DecodeReal(entry))) return false;
    } else if (field.kind == FieldKind::kAxes && values.size() > 1) {
      random_.Shuffle(values);
    } else {
      entry = random_.Pick({field.neutral, -entry, entry - 1, entry - 1,
                            entry + 1, entry + 1, entry + 2});
    }
    return Mend(graph_);
  }

  // Flips the sign of a non-neutral amount, so that padding becomes a crop.
  bool NegateAmount() {
    std::vector<int64_t*> amounts;
    for (Node& node : graph_.nodes) {
      for (size_t f = 0; f < node.attributes.size(); ++f) {
        const Field& field = node.op->fields[f];
        for (int64_t& entry : node.attributes[f]) {
          if (field.kind == FieldKind::kAmount && field.neutral == 0 &&
              entry != 0)
            amounts.push_back(&entry);
        }
      }
    }
    if (amounts.empty()) return false;
    int64_t& amount = *random_.Pick(amounts);
    amount = random_.Percent(50) ? -amount : (amount > 0 ? -1 : 1);
    return Mend(graph_);
  }

  // An attribute that does nothing often makes a rewrite wait for a sweep, so
  // that another one fires first.
  bool AddIdleAttribute() {
    const NodeId id = SomeOperationWith(&Node::attributes);
    return id != kNoNode && SetIdleAttribute(graph_, id, random_);
  }

  bool SwapOperands() {
    const NodeId id =
        SomeNode([&](NodeId i) { return graph_[i].operands.size() > 1; });
    if (id == kNoNode) return false;
    random_.Shuffle(graph_[id].operands);
    return Mend(graph_);
  }

  bool ShareOperand() {
    const NodeId id =
        SomeNode([&](NodeId i) { return !graph_[i].operands.empty(); });
    if (id == kNoNode) return false;
    NodeId& operand =
        graph_[id].operands[random_.Below(std::ssize(graph_[id].operands))];
    const NodeId other = SomeNode([&](NodeId i) {
      return i < id && i != operand && graph_[i].shape == graph_[operand].shape;
    });
    if (other != kNoNode) operand = other;
    return other != kNoNode;
  }

  bool AddUser() {
    NodeIds outputs = Outputs(graph_);
    outputs.push_back(SomeArray());
    SetOutputs(Ops(), graph_, outputs);
    return true;
  }

  // A constant becomes a parameter or another constant, and a parameter
  // anything.
  bool ChangeLeaf() {
    const NodeId id = SomeNode([&](NodeId i) {
      return graph_[i].operands.empty() && !graph_[i].shape.is_tuple();
    });
    return id != kNoNode && Replace(id, [&](Draft& draft) {
             return draft.Leaf(draft.shape(id));
           });
  }

  bool InsertOp() {
    const NodeId id =
        random_.Percent(30) ? random_.Pick(Outputs(graph_)) : SomeArray();
    return Replace(id,
                   [&](Draft& draft) { return generator_.Extend(draft, id); });
  }

  bool ReplaceOp() {
    const NodeId id = SomeOperationWith(&Node::operands);
    if (id == kNoNode) return false;
    const Op* op = graph_[id].op;
    const NodeId source = graph_[id].operands[0];
    return Replace(id, [&](Draft& draft) {
      const bool same_op = draft.Percent(60) && op->generate != nullptr &&
                           !draft.shape(source).is_tuple();
      return same_op ? op->generate(*op, draft, source)
                     : generator_.Extend(draft, source);
    });
  }

  bool RemoveOp() {
    const NodeId id = SomeOperationWith(&Node::operands);
    if (id == kNoNode) return false;
    ReplaceUses(graph_, id, random_.Pick(graph_[id].operands));
    RemoveDeadNodes(graph_);
    return Mend(graph_);
  }

  bool Retype() {
    const DType from = graph_[SomeArray()].shape.type;
    const DType to = random_.Pick(kElementTypes);
    return from != to && Contains(generator_.types(), to) &&
           ChangeType(graph_, from, to);
  }

  bool Resize() {
    const AxisLinks links(graph_);
    const std::vector<int> groups = links.Groups();
    if (groups.empty()) return false;
    const int group = random_.Pick(groups);
    const int change = random_.Pick({-8, -1, 1, 1, 2});
    if (random_.Percent(15)) return DropAxes(graph_, links, group);
    return ResizeAxes(graph_, links, group, [&](int64_t size) {
      return std::max<int64_t>(size + change, 1);
    });
  }

 private:
  NodeId SomeNode(absl::FunctionRef<bool(NodeId)> suits) {
    NodeIds candidates;
    for (NodeId id = 0; id < graph_.size(); ++id) {
      if (suits(id)) candidates.push_back(id);
    }
    return candidates.empty() ? kNoNode : random_.Pick(candidates);
  }

  NodeId SomeOperationWith(auto Node::*list) {
    return SomeNode([&](NodeId i) {
      return IsOperation(graph_, i) && !(graph_[i].*list).empty();
    });
  }

  NodeId SomeArray() {
    const NodeId id =
        SomeNode([&](NodeId i) { return !graph_[i].shape.is_tuple(); });
    return id == kNoNode ? graph_.root : id;
  }

  // Gives the users of `id` a new value, made from the nodes up to `id`.
  bool Replace(NodeId id, absl::FunctionRef<NodeId(Draft&)> make) {
    const auto split = graph_.nodes.begin() + id + 1;
    std::vector<Node> later(std::make_move_iterator(split),
                            std::make_move_iterator(graph_.nodes.end()));
    graph_.nodes.erase(split, graph_.nodes.end());
    const NodeId root = graph_.root;
    Draft draft = generator_.Continue(std::move(graph_), random_);
    const NodeId replacement = make(draft);
    absl::StatusOr<Graph> earlier = std::move(draft).Finish(replacement);
    if (!earlier.ok()) return false;
    graph_ = *std::move(earlier);
    const int added = graph_.size() - id - 1;
    const auto moved = [&](NodeId old) {
      return old == id ? replacement : old + (old > id ? added : 0);
    };
    for (Node& node : later) {
      for (NodeId& operand : node.operands) operand = moved(operand);
      graph_.Append(std::move(node));
    }
    graph_.root = moved(root);
    RemoveDeadNodes(graph_, /*drop_parameters=*/true);
    return Mend(graph_);
  }

  Generator& generator_;
  Graph& graph_;
  Random& random_;
};

struct WeightedMutation {
  bool (Mutation::*apply)();
  int weight;
};

constexpr std::array<WeightedMutation, 12> kMutations = {
    {{&Mutation::ChangeAttribute, 20},
     {&Mutation::AddIdleAttribute, 8},
     {&Mutation::NegateAmount, 12},
     {&Mutation::ReplaceOp, 12},
     {&Mutation::InsertOp, 10},
     {&Mutation::ChangeLeaf, 10},
     {&Mutation::Resize, 8},
     {&Mutation::Retype, 6},
     {&Mutation::SwapOperands, 4},
     {&Mutation::ShareOperand, 4},
     {&Mutation::RemoveOp, 4},
     {&Mutation::AddUser, 2}}};

bool MutateOnce(Generator& generator, Graph& graph, Random& random) {
  if (HasControlFlow(graph) && random.Percent(50))
    return MutateABody(graph, random,
                       [&](Graph& body) {
                         return MutateOnce(generator, body, random);
                       }) &&
           generator.Admits(graph);
  int64_t roll = random.Below(100);
  const auto* chosen =
      absl::c_find_if(kMutations, [&](const WeightedMutation& mutation) {
        return (roll -= mutation.weight) < 0;
      });
  Mutation mutation(generator, graph, random);
  if (!(mutation.*chosen->apply)()) return false;
  RemoveDeadNodes(graph, /*drop_parameters=*/true);
  FillHoles(generator, graph, random);
  return generator.Admits(graph) && OperationCount(graph) > 0;
}

}  // namespace

std::optional<Graph> Mutate(Generator& generator, const Graph& graph,
                            Random& random) {
  constexpr int kAttempts = 12;
  std::optional<Graph> result;
  int wanted = random.Pick({1, 1, 2, 3});
  for (int attempt = 0; attempt < kAttempts && wanted > 0; ++attempt) {
    Graph mutant = result ? *result : graph;
    if (!MutateOnce(generator, mutant, random)) continue;
    result = std::move(mutant);
    --wanted;
  }
  if (result) ForgetNames(*result);
  return result;
}

std::optional<Graph> Cross(const Generator& generator, const Graph& first,
                           const Graph& second, Random& random) {
  const NodeId feed = random.Pick(Outputs(first).empty() ? NodeIds{first.root}
                                                         : Outputs(first));
  const Shape& fed = first[feed].shape;
  NodeIds parameters = Parameters(second);
  random.Shuffle(parameters);
  for (NodeId parameter : parameters) {
    const Shape& wanted = second[parameter].shape;
    if (wanted.rank() != fed.rank() || wanted.is_tuple() || fed.is_tuple())
      continue;
    Graph fitted = second;
    if (wanted.type != fed.type && !ChangeType(fitted, wanted.type, fed.type))
      continue;
    const AxisLinks links(fitted);
    bool valid = true;
    for (int d = 0; valid && d < fed.rank(); ++d) {
      const int64_t old_size = fitted[parameter].shape.dims[d];
      valid = ResizeAxes(
          fitted, links, links.GroupOf(parameter, d),
          [&](int64_t size) { return size == old_size ? fed.dims[d] : size; });
    }
    if (!valid || fitted[parameter].shape != fed) continue;
    Graph child = first;
    for (Node& node : fitted.nodes) {
      for (NodeId& operand : node.operands)
        operand = operand == parameter ? feed : operand + first.size();
      child.Append(std::move(node));
    }
    child.root = second.root + first.size();
    RemoveDeadNodes(child, /*drop_parameters=*/true);
    ForgetNames(child);
    if (generator.Admits(child)) return child;
  }
  return std::nullopt;
}

}  // namespace misfold
