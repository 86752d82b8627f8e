#include "gen/idle_attributes.h"

#include "interp/interpreter.h"
#include "ir/boundaries.h"
#include "ir/verifier.h"

namespace misfold {
namespace {

struct FieldChange {
  int field;
  Ints values;
};

// Each neutral amount, raised. The largest amount stands for "to the end".
void ListRaisedAmounts(const Node& node, int f, int64_t step,
                       std::vector<FieldChange>& changes) {
  const Ints& values = node.attributes[f];
  for (size_t i = 0; i < values.size(); ++i) {
    if (values[i] != node.op->fields[f].neutral || values[i] >= kMaxAttribute)
      continue;
    changes.push_back({f, values});
    changes.back().values[i] += step;
  }
}

// The list with two axes of size 1 exchanged, or with one more of them.
void ListMovedAxes(const Node& node, int f, const Ints& dims,
                   std::vector<FieldChange>& changes) {
  const Ints& axes = node.attributes[f];
  // An empty list may stand for all axes.
  if (axes.empty()) return;
  for (int64_t d = 0; d < std::ssize(dims); ++d) {
    if (dims[d] != 1) continue;
    const auto place = absl::c_find(axes, d) - axes.begin();
    if (place == std::ssize(axes) && DefaultAttributes(*node.op)[f].empty()) {
      changes.push_back({f, axes});
      Ints& more = changes.back().values;
      more.insert(absl::c_find_if(more, [&](int64_t a) { return a > d; }), d);
    }
    for (int64_t i = place + 1; i < std::ssize(axes); ++i) {
      if (axes[i] < 0 || axes[i] >= std::ssize(dims) || dims[axes[i]] != 1)
        continue;
      changes.push_back({f, axes});
      std::swap(changes.back().values[place], changes.back().values[i]);
    }
  }
}

std::vector<FieldChange> ListChanges(const Graph& graph, const Node& node,
                                     Random& random) {
  const int64_t step = random.Pick({1, 1, 2});
  std::vector<FieldChange> changes;
  for (int f = 0; f < std::ssize(node.attributes); ++f) {
    const Field& field = node.op->fields[f];
    if (field.kind == FieldKind::kAmount) {
      ListRaisedAmounts(node, f, step, changes);
    } else if (field.kind == FieldKind::kAxes) {
      const Node& owner =
          field.axes_of == kResult ? node : graph[node.operands[field.axes_of]];
      ListMovedAxes(node, f, owner.shape.dims, changes);
    }
  }
  random.Shuffle(changes);
  return changes;
}

// A node's operands: constants as they are, and distinct values for the rest.
class SampleOperands {
 public:
  SampleOperands(const Graph& graph, const Node& node, Random& random) {
    for (NodeId id : node.operands) {
      values_.push_back(graph[id].op->role == Role::kConstant
                            ? graph[id].literal
                            : DistinctValues(graph[id].shape, random));
    }
  }

  std::optional<std::string> ResultOf(const Node& node) const {
    absl::InlinedVector<const Tensor*, 4> operands;
    for (const Tensor& value : values_) operands.push_back(&value);
    const absl::StatusOr<Tensor> result = EvaluateNode(node, operands);
    if (!result.ok()) return std::nullopt;
    std::string bytes;
    for (const Tensor& leaf : result->Leaves()) bytes += leaf.ToBytes();
    return bytes;
  }

 private:
  Tensors values_;
};

}  // namespace

bool SetIdleAttribute(Graph& graph, NodeId id, Random& random) {
  Node& node = graph[id];
  const auto is_tuple = [&](NodeId x) { return graph[x].shape.is_tuple(); };
  // Each try evaluates the op, and a small one shows the same bugs.
  constexpr int64_t kMostElements = 48;
  if (node.op->role != Role::kOperation || node.operands.empty() ||
      node.shape.element_count() > kMostElements ||
      absl::c_any_of(node.operands, is_tuple))
    return false;
  // Most changes show in the shape, so values are made only when needed.
  std::optional<SampleOperands> sample;
  std::optional<std::string> expected;
  Node changed = node;
  for (FieldChange& change : ListChanges(graph, node, random)) {
    std::swap(changed.attributes[change.field], change.values);
    if (VerifyNode(graph, changed).ok()) {
      if (!sample) {
        sample.emplace(graph, node, random);
        expected = sample->ResultOf(node);
      }
      if (expected && sample->ResultOf(changed) == expected) {
        node = std::move(changed);
        return true;
      }
    }
    std::swap(changed.attributes[change.field], change.values);
  }
  return false;
}

}  // namespace misfold
