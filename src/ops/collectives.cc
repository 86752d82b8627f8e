#include "ops/collectives.h"

#include "absl/strings/match.h"
#include "ops/common.h"
#include "ops/families.h"

namespace misfold {
namespace {

// What each member of a group gets, from what each gives.
using GroupFunction = NodeIds (*)(const Node&, const NodeIds&, Builder&);

NodeId EqualPart(Builder& builder, NodeId x, int64_t axis, size_t index,
                 size_t count) {
  Ints sizes = builder.shape(x).dims;
  if (axis < 0 || axis >= std::ssize(sizes) || sizes[axis] % count != 0)
    return builder.Fail(Invalid("axis ", axis, " has no ", count, " parts"));
  Ints starts(sizes.size(), 0);
  sizes[axis] /= static_cast<int64_t>(count);
  starts[axis] = sizes[axis] * static_cast<int64_t>(index);
  return AddSlice(builder, x, starts, sizes);
}

NodeIds AllGather(const Node& node, const NodeIds& given, Builder& builder) {
  return NodeIds(
      given.size(),
      AddConcatenation(builder, given, node.attribute(kCollectiveAxis)));
}

NodeIds AllReduce(const Node& node, const NodeIds& given, Builder& builder) {
  NodeId total = given[0];
  for (size_t k = 1; k < given.size(); ++k)
    total = builder.Add("map", {total, given[k]}, {.bodies = node.bodies});
  return NodeIds(given.size(), total);
}

NodeIds ReduceScatter(const Node& node, const NodeIds& given,
                      Builder& builder) {
  NodeIds parts = AllReduce(node, given, builder);
  for (size_t k = 0; k < parts.size(); ++k)
    parts[k] = EqualPart(builder, parts[k], node.attribute(kCollectiveAxis), k,
                         parts.size());
  return parts;
}

NodeIds AllToAll(const Node& node, const NodeIds& given, Builder& builder) {
  const int64_t split = node.attribute(kCollectiveAxis);
  const Ints& joined = node.attributes[kJoinedAxis];
  NodeIds results;
  for (size_t k = 0; k < given.size(); ++k) {
    NodeIds parts;
    for (NodeId x : given)
      parts.push_back(EqualPart(builder, x, split, k, given.size()));
    results.push_back(
        AddConcatenation(builder, parts, joined.empty() ? split : joined[0]));
  }
  return results;
}

NodeIds FromFirst(const Node& /*node*/, const NodeIds& given,
                  Builder& /*builder*/) {
  return NodeIds(given.size(), given[0]);
}

struct Collective {
  absl::string_view name;
  GroupFunction function;
  bool needs_axis = false;
};

constexpr auto kCollectives = std::to_array<Collective>({
    {"all-gather", AllGather, true},
    {"all-reduce", AllReduce},
    {"all-to-all", AllToAll},
    {"collective-broadcast", FromFirst},
    {"collective-permute", FromFirst},
    {"reduce-scatter", ReduceScatter, true},
});

const Collective& CollectiveOf(const Op& op) {
  return *absl::c_find_if(kCollectives, [&](const Collective& collective) {
    return collective.name == op.name;
  });
}

std::vector<Ints> GroupsOf(const Node& node, int64_t devices) {
  const Ints& members = node.attributes[kGroupMembers];
  const absl::string_view name = node.op->name;
  std::vector<Ints> groups;
  // Only these three take numbers of replicas beside a channel.
  const bool names_replicas = node.attribute(kUsesDeviceIds) == 0 &&
                              (name == "all-gather" || node.op->bodies == 1);
  if (node.attribute(kChannel) == 0) {
    for (int64_t device = 0; device < devices; ++device)
      groups.push_back({device});
  } else if (names_replicas ||
             (members.empty() && name != "collective-permute")) {
    groups.push_back(Sequence(devices));
  } else {
    for (const auto* first = members.begin(); first != members.end();
         first += groups.back().size())
      groups.emplace_back(first, first + node.attribute(kGroupSize));
  }
  return groups;
}

absl::StatusOr<Shape> InferCollective(const Node& node, OperandShapes in) {
  const int64_t count = std::ssize(node.attributes[kGroupMembers]);
  const Ints& size = node.attributes[kGroupSize];
  MISFOLD_REQUIRE(
      count == 0 || (size.size() == 1 && size[0] > 0 && count % size[0] == 0),
      "its groups must have one size");
  const size_t axes = node.attributes[kCollectiveAxis].size();
  MISFOLD_REQUIRE(
      axes == 1 || (axes == 0 && !CollectiveOf(*node.op).needs_axis),
      "it needs one dimension");
  MISFOLD_REQUIRE(node.shape.Leaves().size() == in.size(),
                  "it gives a result for each operand");
  return node.shape;
}

absl::StatusOr<Shape> InferDeviceNumber(const Node& /*node*/,
                                        OperandShapes /*in*/) {
  return Shape(DType::kU32);
}

absl::StatusOr<Tensor> EvaluateAlone(const Node& node, Operands /*in*/,
                                     Evaluator& /*evaluator*/) {
  return Unsupported(node.op->name, " needs the other devices");
}

}  // namespace

bool IsCollective(const Op& op) { return op.infer == InferCollective; }

NodeId AddSlice(Builder& builder, NodeId x, const Ints& starts,
                const Ints& sizes) {
  if (builder.shape(x).dims == sizes) return x;
  Ints limits = starts;
  for (size_t d = 0; d < limits.size(); ++d) limits[d] += sizes[d];
  return builder.Add("slice", {x},
                     {.attributes = {starts, limits, Ints(sizes.size(), 1)}});
}

NodeId AddConcatenation(Builder& builder, const NodeIds& parts, int64_t axis) {
  return parts.size() == 1
             ? parts[0]
             : builder.Add("concatenate", parts, {.attributes = {{axis}}});
}

PerDevice Exchange(const Node& node, absl::Span<const PerDevice> operands,
                   Builder& builder) {
  const int64_t devices = std::ssize(operands[0]);
  const std::vector<Shape> shapes = node.shape.Leaves();
  const bool is_pairs = node.op->name == "collective-permute";
  // Without an axis, an all-to-all sends each operand to another member.
  const bool sends_operands =
      node.op->name == "all-to-all" && node.attributes[kCollectiveAxis].empty();
  // A device that is sent nothing gets zeros.
  NodeIds zeros;
  for (const Shape& shape : shapes) zeros.push_back(builder.Splat(shape, 0));
  std::vector<NodeIds> results(devices, zeros);
  for (const Ints& group : GroupsOf(node, devices)) {
    if (absl::c_any_of(
            group, [&](int64_t one) { return one < 0 || one >= devices; }) ||
        (sends_operands && group.size() != operands.size()))
      return PerDevice(devices,
                       builder.Fail(Invalid(node.op->name, " has a group that ",
                                            devices, " devices cannot form")));
    for (size_t k = 0; k < operands.size(); ++k) {
      NodeIds given;
      for (size_t m = 0; m < group.size(); ++m)
        given.push_back(sends_operands ? operands[m][group[k]]
                                       : operands[k][group[m]]);
      if (!sends_operands)
        given = CollectiveOf(*node.op).function(node, given, builder);
      for (size_t m = is_pairs ? group.size() - 1 : 0; m < group.size(); ++m)
        results[group[m]][k] = given[m];
    }
  }
  PerDevice got;
  for (int64_t device = 0; device < devices; ++device) {
    const NodeIds& parts = results[device];
    const int64_t alike = absl::c_find(results, parts) - results.begin();
    got.push_back(alike < device          ? got[alike]
                  : node.shape.is_tuple() ? builder.Add("tuple", parts)
                                          : parts[0]);
    if (builder.ok() && builder.shape(got.back()) != node.shape)
      got.back() = builder.Fail(Invalid(node.op->name, " gives ",
                                        builder.shape(got.back()).ToString(),
                                        ", not ", node.shape.ToString()));
  }
  return got;
}

void AddCollectiveOps(std::vector<Op>& ops) {
  const auto label = [](absl::string_view name) {
    return Field{.name = name, .kind = FieldKind::kLabel};
  };
  for (const Collective& collective : kCollectives) {
    const bool is_pairs = collective.name == "collective-permute";
    Op op = {
        .name = collective.name,
        .max_operands = kAnyNumber,
        .fields = {label("groups"), label("group size"), label("channel"),
                   FlagField("use_global_device_ids"), label("dimension"),
                   label("concat dimension")},
        .spelling = {{is_pairs ? "source_target_pairs" : "replica_groups",
                      Syntax::kGroups, kGroupMembers, !is_pairs},
                     {"channel_id", Syntax::kInt, kChannel, true},
                     {"use_global_device_ids", Syntax::kChoice, kUsesDeviceIds,
                      true},
                     {"dimensions", Syntax::kInts, kCollectiveAxis, true},
                     {"concat_dimensions", Syntax::kInts, kJoinedAxis, true}},
        .bodies = absl::StrContains(collective.name, "reduce") ? 1 : 0,
        .declares_dims = true,
        .infer = InferCollective,
        .evaluate = EvaluateAlone};
    if (op.bodies == 1) op.spelling.push_back({"to_apply", Syntax::kBody});
    ops.push_back(std::move(op));
  }
  ops.push_back({.name = kPartitionId,
                 .min_operands = 0,
                 .max_operands = 0,
                 .infer = InferDeviceNumber,
                 .evaluate = EvaluateAlone});
}

}  // namespace misfold
