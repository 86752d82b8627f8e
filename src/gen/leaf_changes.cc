#include "gen/leaf_changes.h"

#include "dialects/list.h"
#include "ir/axes.h"
#include "ir/builder.h"
#include "ir/edit.h"
#include "ir/resize.h"
#include "value/index.h"
#include "value/text.h"

namespace misfold {
namespace {

ChangeKey OperandKey(const Node& user, int position, absl::string_view part) {
  const bool is_any =
      user.op->identity != nullptr || user.op->max_operands == 2;
  return {std::string(user.op->name),
          is_any ? absl::StrCat(part, " of an operand")
                 : absl::StrCat(part, " of operand ", position),
          ChangeKind::kOperand};
}

std::string OperandText(const Node& user, int position) {
  return absl::StrCat("operand ", position, " of ", user.op->name);
}

// The constant that the operand is or broadcasts, or kNoNode.
NodeId ConstantNodeBehind(const Graph& graph, NodeId id) {
  while (graph[id].op->role == Role::kBroadcast) id = graph[id].operands[0];
  return graph[id].op->role == Role::kConstant && !graph[id].shape.is_tuple()
             ? id
             : kNoNode;
}

// Its elements in turn, as often as needed. Repeated ones grow, so that a wrong
// broadcast shows.
Tensor Refilled(const Tensor& values, const Shape& shape) {
  Tensor filled(shape);
  for (int64_t i = 0; i < filled.size(); ++i) {
    const int64_t round = i / values.size();
    filled[i] = Element::Of(shape.type,
                            values.At(i % values.size()).number(values.type()) +
                                static_cast<double>(round % 4));
  }
  return filled;
}

std::vector<Ints> OtherBroadcasts(const Ints& dims, const Ints& result) {
  std::vector<Ints> all = {
      {}, {1}, Concat({1}, dims), Concat(dims, {1}), result};
  const int rank = static_cast<int>(result.size());
  // As many axes as the result has, and one more.
  for (int wanted : {rank, rank + 1}) {
    if (std::ssize(dims) < wanted)
      all.push_back(Concat(Ints(wanted - dims.size(), 1), dims));
  }
  if (!dims.empty()) all.emplace_back(dims.begin() + 1, dims.end());
  for (size_t d = 0; d < dims.size(); ++d) all.emplace_back(dims)[d] = 1;
  // Along each single axis of the result.
  for (int d = 0; d < rank; ++d) all.emplace_back(rank - d, 1)[0] = result[d];
  std::vector<Ints> distinct;
  for (Ints& one : all) {
    if (one != dims && !absl::c_linear_search(distinct, one))
      distinct.push_back(std::move(one));
  }
  return distinct;
}

// Returns the new node's id. That of `user` grows by one.
NodeId InsertBefore(Graph& graph, NodeId user, Node node) {
  for (NodeId id = user; id < graph.size(); ++id) {
    for (NodeId& operand : graph[id].operands)
      operand += operand >= user ? 1 : 0;
  }
  if (graph.root >= user) ++graph.root;
  graph.nodes.insert(graph.nodes.begin() + user, std::move(node));
  return user;
}

// Gives one use of a leaf a leaf of its own.
bool UseNewLeaf(Graph& graph, NodeId user, int position, Node leaf) {
  const NodeId id = InsertBefore(graph, user, std::move(leaf));
  graph[user + 1].operands[position] = id;
  return Mend(graph);
}

Node FilledConstant(const OpTable& ops, const Shape& shape, double number) {
  return ConstantNode(ops,
                      Tensor::Filled(shape, Element::Of(shape.type, number)));
}

}  // namespace

Node PlainUser(const Graph& graph, absl::string_view op, NodeId operand) {
  const Op* found = DialectOf(graph).ops().Find(op);
  return {.op = found,
          .shape = graph[operand].shape,
          .operands = {operand},
          .attributes = DefaultAttributes(*found)};
}

void AddShapeChanges(const Graph& graph, NodeId user, int position,
                     std::vector<Change>& changes) {
  const Node& node = graph[user];
  const NodeId id = node.operands[position];
  const Node& leaf = graph[id];
  // Where broadcasts are ops, their attributes say the same.
  if (!leaf.operands.empty() || leaf.shape.is_tuple() ||
      leaf.shape.element_count() == 0 || DialectOf(graph).search.has_broadcast)
    return;
  for (const Ints& dims :
       OtherBroadcasts(leaf.shape.dims, LeadingDims(node.shape))) {
    const Shape shape(leaf.shape.type, dims);
    changes.push_back(
        {OperandKey(node, position, "shape"),
         absl::StrCat(OperandText(node, position), " is ", shape.ToString()),
         [=](Graph& edited) {
           Node other = edited[id];
           if (other.literal.has_value())
             other.literal = Refilled(other.literal, shape);
           other.shape = shape;
           if (other.op->role == Role::kConstant)
             return UseNewLeaf(edited, user, position, std::move(other));
           edited[id] = std::move(other);
           return Mend(edited);
         }});
  }
}

void AddSourceChanges(const Graph& graph, NodeId user, int position,
                      std::vector<Change>& changes) {
  const Node& node = graph[user];
  const NodeId id = node.operands[position];
  const Shape& shape = graph[id].shape;
  if (shape.is_tuple()) return;
  const Dialect& dialect = DialectOf(graph);
  const auto add = [&](absl::string_view what,
                       std::function<bool(Graph&)> edit) {
    changes.push_back({OperandKey(node, position, "value"),
                       absl::StrCat(OperandText(node, position), " is ", what),
                       std::move(edit)});
  };
  const NodeId constant = ConstantNodeBehind(graph, id);
  if (constant == kNoNode) {
    for (double number : {2.0, 1.0}) {
      add(absl::StrCat("the constant ", number), [=, &dialect](Graph& edited) {
        return UseNewLeaf(edited, user, position,
                          FilledConstant(dialect.ops(), shape, number));
      });
    }
    if (graph[id].op->role == Role::kParameter) return;
    add("an input of its own", [=, &dialect](Graph& edited) {
      const NodeId copy =
          InsertBefore(edited, user, FilledConstant(dialect.ops(), shape, 1));
      MakeParameter(dialect.ops(), edited, copy);
      edited[user + 1].operands[position] = copy;
      return true;
    });
    return;
  }
  add("an input", [=, &dialect](Graph& edited) {
    MakeParameter(dialect.ops(), edited, constant);
    return true;
  });
  if (!dialect.search.placeholder.empty()) {
    add("computed from an input", [=, &dialect](Graph& edited) {
      MakeParameter(dialect.ops(), edited, constant);
      return UseNewLeaf(edited, user, position,
                        PlainUser(edited, dialect.search.placeholder, id));
    });
  }
  if (!dialect.search.other_constant.empty()) {
    add("another kind of constant", [=, &dialect](Graph& edited) {
      const Op*& op = edited[constant].op;
      op = dialect.ops().Find(
          op->name == "constant" ? dialect.search.other_constant : "constant");
      return true;
    });
  }
}

void AddValueChanges(const Graph& graph, NodeId user, int position,
                     std::vector<Change>& changes) {
  const Node& node = graph[user];
  const NodeId id = ConstantNodeBehind(graph, node.operands[position]);
  if (id == kNoNode || graph[id].literal.size() == 0) return;
  const Tensor& values = graph[id].literal;
  const DType type = values.type();
  // Each element x from `first` on becomes x * scale + shift.
  const auto add = [&](double scale, double shift, int64_t first = 0) {
    Tensor changed = values.Clone();
    for (int64_t i = first; i < changed.size(); ++i) {
      const double old = values.At(i).number(type);
      changed[i] = Element::Of(type, scale == 0 ? shift : old * scale + shift);
    }
    changes.push_back({OperandKey(node, position, "value"),
                       absl::StrCat(OperandText(node, position), " is ",
                                    changed.size() <= 4 ? TensorText(changed)
                                                        : "another constant"),
                       [=](Graph& edited) {
                         edited[id].literal = changed;
                         return true;
                       }});
  };
  add(1, 1);
  add(1, -1);
  add(-1, 0);
  add(2, 0);
  add(0.5, 0);
  // Close enough for a matcher's tolerance, and far enough to matter.
  if (IsFloat(type)) add(1 + 0x1p-7, 0);
  if (values.size() > 1) add(1, 1, values.size() - 1);
  add(0, 2);
  add(0, 1);
  add(0, 0);
}

}  // namespace misfold
